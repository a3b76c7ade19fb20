"""The recorder and the player in the live graph."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from reading import touched
from rosbags.highlevel import AnyReader

from linkbot.nodes.client import wait_for
from linkbot.nodes.taping import taping
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise
from linkbot.stack.snapshot import read_manifest
from linkbot.storage.bags.reader import Bag
from linkbot.values.event import Event
from linkbot.values.health import Level


def run(*command):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=300, stdin=subprocess.DEVNULL
    )


def recorded(folder, topic):
    return [value for _, _, value in Bag(folder, warn=lambda text: None).read([topic])]


def test_a_recorder_that_is_killed_or_runs_out_of_disk_loses_little_and_the_run_goes_on(
    live, tmp_path, monkeypatch
):
    monkeypatch.setenv("LINKBOT_PASSWORD", "opensesame")
    bag = tmp_path / "bag"
    stack, client = live("--speech", "off", "--record", str(bag))
    health = client.watch("diagnostics")
    client.send("utterance", Event(1, "speech", fields={"text": "", "guess": "private gossip"}))
    wait_for(lambda: client.events, "the refusal")
    client.say("dance", until=["said"])
    wait_for(lambda: recorded(bag, "events") == client.events, "every event to be on the disk")
    assert "never overwritten" in run(sys.executable, "-m", "linkbot", "run", "--record", bag).stderr

    stack.nodes()["recorder"].kill()
    second = bag / "bag_1.mcap"
    wait_for(lambda: second.exists() and recorded(second, "joint_states"), "the next file", 60)
    wait_for(lambda: all(recorded(second, topic) for topic in ("arm", "dialogue", "scene")), "every node", 60)
    client.say("hit red fast", until=["moving"])
    stack.nodes()["recorder"].rlimit(psutil.RLIMIT_FSIZE, (second.stat().st_size + 20_000,) * 2)
    wait_for(lambda: any(one.level == Level.WARN and "ended early" in one.message for (one,) in health), "it")
    wait_for(lambda: client.events[-1].kind == "done", "the motion's end")
    assert touched(client.events) == ["red"]
    assert stack.interrupt() == 0

    with AnyReader([bag]) as reader:
        values = [reader.deserialize(raw, link.msgtype) for link, _, raw in reader.messages()]
        assert all(topic.startswith("/linkbot/recorded/") for topic in reader.topics)
        assert not {"image", "audio", "partial"} & {topic.rpartition("/")[2] for topic in reader.topics}
    files = Bag(bag).attachments
    assert recorded(bag, "utterance")[-1].fields == {"text": ""}
    assert not any(secret in f"{values}{files}" for secret in ("gossip", "opensesame"))
    assert len(read_manifest(files, bag).models["bells.safetensors"]) == 64


def test_sound_and_images_are_recorded_on_request_and_a_live_replay_leaves_the_stack_alone(live, tmp_path):
    bag = tmp_path / "bag"
    stack, client = live("--record", str(bag), "--record-audio", "--record-images", "--scene", "blue,red")
    speech, clocks = np.pad(synthesise("please hit the red bell fast"), RATE), client.watch("clock")
    # Sound is sent as best effort, so see first that it arrives.
    wait_for(lambda: client.send("audio", speech[:160]) or recorded(bag, "audio"), "silence in the bag")
    client.send("audio", speech)
    wait_for(lambda: client.events and client.events[-1].kind == "done", "the motion's end", 120)
    wait_for(lambda: len(recorded(bag, "events")) == len(client.events), "the last event")
    copy, before = (
        shutil.copytree(bag, tmp_path / "copy", ignore=shutil.ignore_patterns(".*")),
        len(client.events),
    )
    assert np.array_equal(recorded(copy, "audio")[-1], speech)

    result = run(sys.executable, "-m", "linkbot", "replay", copy, "--live", "--json")
    assert result.returncode == 0, result.stdout + result.stderr
    verdict = json.loads(result.stdout)
    assert verdict["results"][0]["touched"] == ["red"]
    assert {"hearing", "seeing", "understanding", "planning"} <= verdict["timing"].keys()
    assert (client.events[before:], clocks) == ([], [])

    client.say("hit blue slowly", until=["moving"])
    assert stack.interrupt() == 0
    assert "shutting down" in " ".join(event["reason"] for event in recorded(bag, "events"))
    assert not Bag(bag).warnings


@pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2 launch` from a ROS 2 install")
def test_the_launch_file_ends_by_itself_and_fails_on_a_regression(simulate, tmp_path):
    robot = simulate()
    with taping(robot, tmp_path / "bag"):
        robot.say("hit red fast")
    (tmp_path / "expected.csv").write_text("instruction,touched\n1,green\n")
    command = [
        "ros2",
        "launch",
        Path(__file__).parents[2] / "launch" / "replay.launch.py",
        f"bag:={tmp_path}/bag",
    ]
    good, bad = run(*command), run(*command, f"expect:={tmp_path}/expected.csv")
    assert (good.returncode, bad.returncode) == (0, 1)
    assert 'touched "red" instead of "green"' in bad.stdout
