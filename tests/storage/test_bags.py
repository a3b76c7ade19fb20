import resource
import shutil

import numpy as np
import pytest
from bagging import linkbot, session, text, write_bag
from mcap.reader import NonSeekingReader, make_reader
from mcap.writer import Writer
from rosbags.highlevel import AnyReader

from linkbot.storage.bags.files import find_bags, is_bag
from linkbot.storage.bags.reader import Bag, parse_topics
from linkbot.storage.bags.types import pack, typestore
from linkbot.storage.bags.writer import BagWriter
from linkbot.values.errors import LinkbotError

FORMS = [
    ("MCAP", "NONE"),
    ("MCAP", "STORAGE"),
    ("MCAP", "FILE"),
    ("SQLITE3", "NONE"),
    ("SQLITE3", "FILE"),
    ("SQLITE3", "MESSAGE"),
]
LONG = [f"{number} {np.random.default_rng(number).bytes(2000).hex()}" for number in range(1500)]


def say(writer, *sentences):
    for sentence in sentences:
        writer.add("/recorded/heard", "std_msgs/String", 10**9 + len(sentence), pack(text(sentence)))


def read(path, **topics):
    warnings = []
    return [value for _, _, value in Bag(path, topics, warnings.append).read(["heard"])], " ".join(warnings)


def read_by_others(folder):
    """With the bag's own message definitions, as viewers do."""
    count = 0
    for file in folder.glob("*.mcap"):
        with file.open("rb") as stream:
            count += len(list(NonSeekingReader(stream, validate_crcs=True).iter_messages()))
    with AnyReader([folder]) as reader:
        values = [reader.deserialize(raw, link.msgtype).data for link, _, raw in reader.messages()]
        assert reader.message_count == len(values) == count
    return values


def talk(sentences, topic="/heard"):
    return [(at, topic, text(sentence)) for at, sentence in enumerate(sentences)]


def test_a_bag_is_valid_after_every_flush_and_indexed_when_closed(tmp_path):
    writer = BagWriter(tmp_path / "bag", {"note": b"hello"})
    say(writer, "a", "bb")
    writer.flush()
    say(writer, "ccc")
    assert read_by_others(tmp_path / "bag") == ["a", "bb"]
    assert "cut short" in read(tmp_path / "bag")[1]
    writer.close()
    assert read_by_others(tmp_path / "bag") == ["a", "bb", "ccc"]
    assert read(tmp_path / "bag") == (["a", "bb", "ccc"], "")
    assert Bag(tmp_path / "bag").attachments == {"note": b"hello"}
    with (tmp_path / "bag" / "bag_0.mcap").open("rb") as stream:
        assert make_reader(stream).get_summary().statistics.message_count == 3


def test_a_straggler_leaves_a_bag_without_an_index_in_order(tmp_path):
    writer = BagWriter(tmp_path, {})
    for sentence in ("late", "old"):
        say(writer, sentence)
        writer.flush()
    assert read_by_others(tmp_path) == ["late", "old"]


def test_only_the_same_run_goes_on_in_a_bag(tmp_path):
    for sentence in ("a", "bb"):
        writer = BagWriter(tmp_path, {}, run="one")
        say(writer, sentence)
        writer.flush()
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for run in ("two", ""):
        with pytest.raises(LinkbotError, match="never overwritten"):
            BagWriter(tmp_path, {}, run)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert read_by_others(tmp_path) == ["a", "bb"]


def test_a_full_disk_leaves_all_that_was_flushed(tmp_path):
    writer = BagWriter(tmp_path, {})
    say(writer, "a")
    writer.flush()
    say(writer, *LONG[:20])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (9000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            writer.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    say(writer, "late")
    writer.close()
    assert read_by_others(tmp_path) == ["a"]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike_also_without_metadata_or_cut_short(tmp_path, form):
    bag = write_bag(tmp_path / "bag", talk(LONG), *form)
    assert read(bag) == (LONG, "")
    (bag / "metadata.yaml").unlink()
    sentences, warnings = read(bag)
    assert sentences == LONG
    assert "no readable metadata.yaml" in warnings
    (file,) = bag.iterdir()
    file.write_bytes(file.read_bytes()[: int(0.6 * file.stat().st_size)])
    sentences, warnings = read(bag)
    assert 0.3 * len(LONG) < len(sentences) < len(LONG)
    assert sentences == LONG[: len(sentences)]
    assert f"{file} is cut short" in warnings


def test_split_files_are_read_in_order_and_a_lost_one_is_named(tmp_path):
    for number in range(12):
        writer = BagWriter(tmp_path / "bag", {}, "run")
        say(writer, "a" * (number + 1))
        writer.close()
    (tmp_path / "bag" / "bag_3.mcap").unlink()
    sentences, warnings = read(tmp_path / "bag")
    assert list(map(len, sentences)) == [1, 2, 3, *range(5, 13)]
    assert "lacks its file bag_3.mcap" in warnings


def test_chunks_that_overlap_are_merged_and_a_damaged_one_is_skipped_aloud(tmp_path):
    writer = Writer(str(tmp_path / "bag.mcap"))
    writer.start("ros2")
    schema = writer.register_schema("std_msgs/msg/String", "ros2msg", b"string data")
    channel = writer.register_channel("/heard", "cdr", schema)
    for sentences in (["a", "cccc"], ["bb", "ddddd"], [LONG[0]], [LONG[1] * 2]):
        for sentence in sentences:
            writer.add_message(channel, len(sentence), pack(text(sentence)), 0)
        writer.flush()
    writer.finish()
    with (tmp_path / "bag.mcap").open("r+b") as file:
        file.seek(make_reader(file).get_summary().chunk_indexes[2].chunk_start_offset + 500)
        file.write(b"damage")
    sentences, warnings = read(tmp_path / "bag.mcap")
    assert sentences == ["a", "bb", "cccc", "ddddd", LONG[1] * 2]
    assert "damaged" in warnings


def test_topics_are_found_by_their_last_name_or_mapped(tmp_path):
    entries = [*talk(["a"], "/lab/heard"), *talk(["b"], "/asr/text"), *talk(["c"], "/speech")]
    bag = write_bag(tmp_path / "bag", entries)
    assert read(bag)[0] == ["a"]
    assert read(bag, **parse_topics(["heard:=asr/text"]))[0] == ["b"]
    assert read(bag, heard="")[0] == []
    with pytest.raises(LinkbotError, match=r"/asr/txt.*it has /asr/text \(std_msgs/String\)"):
        read(bag, heard="/asr/txt")
    with pytest.raises(LinkbotError, match="both /heard and /lab/heard"):
        read(write_bag(tmp_path / "two", [*entries, *talk(["d"])]))
    with pytest.raises(LinkbotError, match="for one of joint_states"):
        parse_topics(["words=/asr/text"])


def test_what_is_a_bag(tmp_path):
    bags = [write_bag(tmp_path / "study" / name / "run", talk(["a"])) for name in ("p2", "p10")]
    assert find_bags([tmp_path / "study", bags[0] / "metadata.yaml"]) == bags
    assert is_bag(bags[0] / "run.mcap")
    assert not is_bag(tmp_path / "nothing")
    (tmp_path / "old.bag").touch()
    with pytest.raises(LinkbotError, match="ROS 1"):
        find_bags([tmp_path / "old.bag"])


@pytest.mark.parametrize("name", ["x.mcap", "x.db3", "x.db3.zstd"])
@pytest.mark.parametrize("content", [b"", b"not a bag" * 100])
def test_another_kind_of_file_gives_a_plain_error(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = linkbot("replay", tmp_path / name)
    assert result.exit_code == 1
    assert "it has no messages" in result.stderr


def test_training_on_part_of_a_bag_is_never_silent(tmp_path):
    bag = write_bag(tmp_path / "bag", session(["hit left fast", "hit right fast"] * 2), "SQLITE3")
    with (bag / "bag.db3").open("r+b") as file:
        file.truncate(int(0.6 * (bag / "bag.db3").stat().st_size))
    result = linkbot("export", bag, "--out", tmp_path / "out")
    assert "Wrote 2 episodes" in result.stdout
    assert "cut short" in result.stderr


@pytest.mark.parametrize("name", ["split-mcap", "talker-mcap", "talker-sqlite3"])
def test_rosbag2s_own_bags_open_and_the_error_lists_wanted_and_found(public_data, tmp_path, name):
    bag = shutil.copytree(public_data / "rosbag2" / name, tmp_path / name)
    topic = "AAA" if name == "split-mcap" else "/topic"
    result = linkbot("export", bag, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert all(word in result.stderr for word in ("`joint_states`", "`heard`", topic, "--topic"))
    sentences, warnings = read(bag, heard=topic)
    with AnyReader([bag], default_typestore=typestore()) as reader:
        assert len(sentences) == reader.topics[topic].msgcount
    assert not warnings
