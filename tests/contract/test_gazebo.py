"""What is particular to Gazebo. benchmarks/gazebo.py has every behaviour."""

import contextlib
import json
import math

import psutil
import pytest

from contract.rig import LINKBOT, linkbot
from linkbot.body.layout import load_layout
from linkbot.nodes.client import Client, Stack, wait_for

pytestmark = pytest.mark.only("gazebo")


def test_icub_points_to_and_pushes_a_named_object(peer):
    scene = "none,guitar,violin,blue"
    sentences = ["--say", "point to the violin", "--say", "push the guitar"]
    options = ["--robot", "icub", "--scene", scene, "--speech", "off", "--json"]
    result = linkbot("run", "--backend", "gazebo", *options, *sentences)
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    touches = {(event["instruction"], event["object"]) for event in events if event["event"] == "touched"}
    assert touches == {(2, "guitar")}, result.stdout
    before, after = (event["objects"] for event in events if event["event"] == "done")
    for thing in load_layout("table").arrange(scene):
        assert math.dist(before[thing.name], thing.position) < 0.005
    assert after["guitar"][0] - before["guitar"][0] > 0.025
    assert math.dist(after["violin"], before["violin"]) < 0.005


@pytest.mark.parametrize("victim", ["everything of ours", "gazebo"])
def test_stays_on_loopback_and_a_crash_leaves_no_process(peer, victim, monkeypatch):
    monkeypatch.setenv("GZ_IP", "127.0.0.2")
    with contextlib.closing(Client()) as client:
        states = client.watch("joint_states")
        stack = Stack([*LINKBOT, "run", "--backend", "gazebo", "--nodes", "bridge"])
        try:
            wait_for(lambda: states or stack.process.poll() is not None, "the bridge", 120)
            family = bridge, relay, gazebo = psutil.Process(stack.process.pid).children(recursive=True)
            sockets = [socket for process in (relay, gazebo) for socket in process.net_connections("tcp")]
            assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
            if victim == "gazebo":
                gazebo.kill()
                assert stack.process.wait(30) == 1
                wait_for(lambda: "Gazebo has ended" in "".join(stack.lines), "the message")
            else:
                stack.process.kill()
                bridge.kill()
                with contextlib.suppress(psutil.NoSuchProcess):
                    relay.kill()
            wait_for(lambda: not any(map(lives, family)), "every process to end")
        finally:
            stack.interrupt()


def lives(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
