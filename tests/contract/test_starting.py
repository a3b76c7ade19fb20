"""What every backend does when it starts, and when it cannot."""

import contextlib
import time

import numpy as np
import pytest
from reading import field, kinds, touched

from contract.rig import arguments, linkbot
from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.speech.listener import ECHO
from linkbot.speech.voice import synthesise
from linkbot.values.errors import LinkbotError


def assert_one_sentence(result):
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    (line,) = result.stderr.splitlines()
    assert "; " in line  # the cause, and then the fix


@pytest.mark.needs("unreachable")
def test_an_unreachable_robot_is_one_sentence(peer, monkeypatch):
    address, environment = peer.unreachable()
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert_one_sentence(linkbot("run", *arguments(peer, address), "--nodes", "bridge"))


@pytest.mark.needs("without_library")
def test_a_missing_library_is_one_sentence(peer, monkeypatch):
    for name, value in peer.without_library().items():
        monkeypatch.setenv(name, value)
    assert_one_sentence(linkbot("run", *arguments(peer), "--nodes", "bridge"))


def test_doctor_finds_the_robot_and_neither_moves_nor_wakes_it(peer):
    def state():
        return [*(peer.joints() if peer.can("joints") else ()), float(peer.can("limp") and peer.limp())]

    before = state()
    result = linkbot("doctor", *arguments(peer), "--speech", "off")
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{peer.backend} reads {len(peer.description.joints)} joints" in result.stdout
    assert peer.backend == "mujoco" or "Pictures arrive" in result.stdout
    assert state() == pytest.approx(before, abs=peer.tolerance)


@pytest.mark.needs("real")
def test_real_hardware_starts_latched_and_warns_before_it_stiffens(rig):
    states = kinds(rig.arm)
    assert states[0] == "latched"
    assert states.index("warning") < states.index("free")


def speak_until_heard(peer, client, speaking):
    """A sentence too close behind the robot's own voice is dropped, so a user would say it again."""
    if not (speaking and speaking[-1].kind == "off" and time.time() > speaking[-1].stamp + 2 * ECHO):
        return False
    first = len(client.events)
    peer.hear(synthesise("please hit the green bell fast"))
    with contextlib.suppress(LinkbotError):
        wait_for(lambda: client.events[first:], "an answer", 20)
    return client.events[first:]


@pytest.mark.needs("bells")
def test_a_command_rings_a_bell_through_the_camera(peer):
    """It is spoken, where the robot has microphones. The same words from its own voice do nothing."""
    spoken = peer.can("hear")
    options = ["--headless", "--scene", peer.scene, *([] if spoken else ["--speech", "off"])]
    with contextlib.closing(Client()) as client, running_stack(*arguments(peer), *options) as stack:
        turns, speaking, joints = map(client.watch, ("dialogue", "speaking", "joint_states"))

        def wait(condition):
            try:
                wait_for(condition, "the stack", 90)
            except LinkbotError as error:
                raise AssertionError("".join(stack.lines)) from error

        def at_rest():
            return joints and np.abs(joints[-1].angles - peer.description.rest_pose).max() < 0.05

        if peer.can("real"):
            wait(lambda: turns and turns[-1].kind == "holding")
            client.send("heard", "resume")
        if peer.can("echo"):
            wait(lambda: turns[-1].kind == "acting")
            peer.echo(True)
            client.send("say", "hit the red bell fast")
            wait(lambda: "hit the red bell fast" in peer.spoken())
            peer.echo(False)
        wait(lambda: at_rest() and turns and turns[-1].kind == "ready")
        first, rung = len(client.events), len(peer.rung()) if peer.can("rung") else 0
        if spoken:
            wait(lambda: speak_until_heard(peer, client, speaking))
        else:
            client.send("heard", "hit green fast")

        def ends():
            return {"done", "refused", "stopped"} & set(kinds(client.events[first:]))

        def bells():
            return set(peer.rung()[rung:] if peer.can("rung") else touched(client.events[first:]))

        wait(lambda: ends() or (peer.brief and bells()))
        assert (ends() - {"done"}, bells()) == (set(), {"green"}), "".join(stack.lines)
        assert not any("red" in text.split() for text in field(client.events, "heard", "text"))
    assert (stack.process.returncode, "Traceback" in "".join(stack.lines)) == (0, False)
    if peer.brief:
        assert not peer.limp()  # an exit in mid-motion holds the arm
    elif peer.can("limp"):
        assert peer.limp()
        assert peer.joints() == pytest.approx(peer.description.parking_poses()[-1], abs=0.15)
