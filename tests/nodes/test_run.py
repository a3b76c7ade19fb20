"""`linkbot run` as a user runs it: real processes, real rclpy, real DDS."""

import json
import subprocess
import sys
import time

import cv2
import psutil
import pytest
import soundfile
from reading import field, kinds, said, touched

from linkbot.nodes.client import wait_for
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise
from linkbot.values.health import Level


def linkbot(*arguments, **settings):
    command = [sys.executable, "-m", "linkbot", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, stdin=subprocess.DEVNULL, **settings
    )


def test_works_through_sentences_and_audio_in_order(tmp_path):
    soundfile.write(tmp_path / "hit.wav", synthesise("please hit the blue bell fast"), RATE)
    result = linkbot(
        "run",
        "--json",
        "--scene",
        "green,blue",
        "--say",
        "y",
        "--wav",
        "hit.wav",
        "--say",
        "1e3: 'é'",
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert [event["text"] for event in events if event["event"] == "heard"] == [
        "y",
        "please hit the blue bell fast",
        "1e3: 'é'",
    ]
    second = [event for event in events if event["instruction"] == 2]
    assert [event["event"] for event in second] == ["heard", "meaning", "moving", "touched", "done"]
    assert second[3]["object"] == "blue"
    assert second[4]["objects"]["green"][1] > 0 > second[4]["objects"]["blue"][1]


def test_the_demo_saves_a_video_where_there_is_no_display(tmp_path):
    result = linkbot("demo", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "touched  red" in result.stdout
    assert cv2.VideoCapture(str(tmp_path / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--scene", "red,tartan"], "tartan"),
        (["--model", "missing.safetensors"], "missing.safetensors"),
        (["--wav", "missing.wav"], "missing.wav"),
        (["--say", "x", "--profile", "../other"], "cannot name a profile"),
        (["--namespace", "a b"], "cannot be a namespace"),
    ],
)
def test_an_error_is_one_sentence(arguments, cause):
    result = linkbot("run", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_stop_by_service_keyboard_voice_and_ctrl_c(live):
    stack, client = live()
    turns = client.watch("dialogue")

    def press(line):
        stack.process.stdin.write(line)
        stack.process.stdin.flush()

    def shout():
        client.send("audio", synthesise("stop"))
        time.sleep(1.5)  # the word must be over, or it latches again

    for stop in (lambda: client.call("stop"), lambda: press("stop\n"), lambda: press("\n"), shout):
        client.say("hit green slowly", until=["moving"])
        wait_for(lambda: turns[-1].kind == "acting", "acting")
        stop()
        wait_for(lambda: turns[-1].kind == "holding", "the hold")
        assert "moving" not in kinds(client.say("hit red fast", until=["said"]))
        assert client.call("resume")
        wait_for(lambda: turns[-1].kind == "ready", "the resumption")
    client.say("hit green slowly", until=["moving"])
    nodes = stack.nodes()
    assert stack.interrupt() == 0
    wait_for(lambda: "shutting down" in "".join(stack.lines), "the last event")
    assert len(field(client.events, "stopped", "reason")) >= 4
    assert not any(node.is_running() for node in nodes.values())
    assert "Traceback" not in "".join(stack.lines)


def test_a_node_that_dies_holds_the_arm_and_comes_back(live):
    stack, client = live("--speech", "off")
    health = client.watch("diagnostics")
    client.say("hit red slowly", until=["moving"])
    stack.nodes()["language_core"].kill()
    wait_for(lambda: "no longer arrive" in said(client.events), "the hold")
    health.clear()
    wait_for(
        lambda: any(one.node == "/linkbot/language_core" and one.level == Level.OK for (one,) in health), "it"
    )
    time.sleep(2)  # Fast DDS can stall its writers for a moment while it replaces the dead reader
    assert client.call("resume")
    wait_for(lambda: said(client.events).endswith("I am ready."), "the resumption")
    assert touched(client.say("hit green fast")) == ["green"]


def test_nodes_listen_on_loopback_alone_refuse_a_twin_and_follow_their_parent(live, monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")  # as ROS's setup.bash sets it
    stack, _ = live("--speech", "off")
    nodes = stack.nodes()
    assert {socket.laddr.ip for node in nodes.values() for socket in node.net_connections()} == {"127.0.0.1"}
    loaded = " ".join(region.path for region in nodes["bridge"].memory_maps())
    assert not any(library in loaded for library in ("torch", "llvmlite", "libEGL"))
    assert "Another linkbot" in linkbot("run", "--say", "hit red fast").stderr
    stack.process.kill()
    _, alive = psutil.wait_procs(nodes.values(), timeout=10)
    assert all(node.status() == psutil.STATUS_ZOMBIE for node in alive)
