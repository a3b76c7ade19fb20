"""The files in tests/stored/ are as release 0.1 wrote them. Users hold such files, so never write them anew.

The grammars are compressed for the repository, and the paper's was given a sparse reservoir to that end.
"""

import lzma
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from linkbot.evaluation.recordings.episodes import read_episodes
from linkbot.messages.topics import TOPICS
from linkbot.motion.rehearsal import attempts, rehearse
from linkbot.stack.snapshot import read_manifest
from linkbot.storage.bags.reader import Bag
from linkbot.storage.corpus import format_example, read_corpus
from linkbot.storage.demonstrations import read_demonstrations
from linkbot.storage.grammar_model import load_grammar
from linkbot.storage.motion_model import load_motion_model
from linkbot.storage.shown_motions import ShownMotions

STORED = Path(__file__).parents[1] / "stored"
SHOULDERS = ("LShoulderPitch", "RShoulderPitch")


def test_the_corpus():
    examples = read_corpus(STORED / "corpus.txt")
    assert [example.speaker for example in examples] == ["1", "1", "1", "2", "2"]
    assert format_example(examples[-1]) == (
        "push violin, point guitar ; before you point to the guitar push the violin"
    )


def test_the_demonstration_folder():
    left, right = read_demonstrations(STORED / "demonstrations")
    assert (left.words, right.name, right.scene) == (("raise", "left"), "raise-right.csv", {"left_sin": 0.4})
    assert (left.motion.joints, left.motion.duration) == (SHOULDERS, 3)
    assert left.motion.poses[6].tolist() == right.motion.poses[6, ::-1].tolist() == [0.35, 0.95]


def test_the_motion_network_still_makes_its_motions():
    model = load_motion_model(STORED / "mtrnn.safetensors")
    assert (model.joints, model.sentences) == (SHOULDERS, ["raise left", "raise right"])
    for side, lowest in (("left", [0.35, 0.95]), ("right", [0.95, 0.35])):
        poses = rehearse(model, ("raise", side), {"left_sin": 0.4}).poses
        assert np.allclose(poses.min(axis=0), lowest, atol=0.03)


def test_the_papers_motion_network_still_computes_the_same():
    model = load_motion_model(STORED / "mtrnn-paper.safetensors")  # barely trained
    (attempt,) = attempts(model, [("raise", "left")], model.see({"left_sin": 0.4})[None])
    assert (model.settings.protocol, model.tick) == ("paper", 0.24)
    assert np.allclose(attempt.poses[[0, 5]], [[0.7986, 0.8789], [0.8181, 0.8236]], atol=1e-3)


@pytest.mark.parametrize(("name", "preset"), [("esn", "tuned"), ("esn-paper", "paper")])
def test_the_grammars_still_understand_and_phrase(name, preset, tmp_path):
    (tmp_path / name).write_bytes(lzma.decompress((STORED / f"{name}.safetensors.xz").read_bytes()))
    grammar, examples = load_grammar(tmp_path / name), read_corpus(STORED / "corpus.txt")
    assert (grammar.preset, list(grammar.examples)) == (preset, examples)
    assert [grammar.understand(one.words).meaning for one in examples] == [one.meaning for one in examples]
    assert str(grammar.understand(("put", "the", "guitar", "on", "the", "left")).meaning) == "put guitar left"
    assert grammar.phrase(examples[3].meaning, "canonical") == examples[3].words


def test_the_profile_still_teaches_a_robot(simulate, tmp_path):
    shutil.copytree(STORED / "profile", tmp_path / "old")
    robot = simulate(profile="old", profiles=str(tmp_path), frozen=True, scene="red@0.155:0.03,green")
    setup = robot.setup
    assert (setup.layout.colours["red"], setup.robot.rest_pose[1]) == (4, 0.31)
    assert ShownMotions(setup.profile, "nao").sentences() == [("raise", "left"), ("raise", "right")]
    # A lesson names the motion, and practice brings it to the moved bell.
    assert [event["object"] for event in robot.say("ring it") if event.kind == "touched"] == ["red"]
    assert "done" in [event.kind for event in robot.say("raise left")]
    assert [event.kind for event in robot.say("show red")] == ["heard", "refused", "said"]  # forgotten


def test_the_bag():
    with closing(Bag(STORED / "bag", warn=pytest.fail)) as bag:
        events = [value for _, topic, value in bag.read(TOPICS) if topic == "events"]
        assert read_manifest(bag.attachments, bag.path).settings["say"] == ["hit red fast"]
    assert [event.kind for event in events] == ["heard", "meaning", "moving", "touched", "done"]
    (episode,) = read_episodes([STORED / "bag"], {})
    assert episode.words == ("hit", "red", "fast") and 6 < episode.motion.duration < 8
