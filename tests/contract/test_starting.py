"""What every backend does when it starts, and when it cannot."""

import contextlib

import pytest
from reading import kinds, touched

from contract.rig import Rig, arguments, linkbot
from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.speech.voice import synthesise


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


@pytest.mark.needs("real")
def test_real_hardware_starts_latched_and_warns_before_it_stiffens(peer):
    with contextlib.closing(Rig(peer)) as rig:
        assert rig.first_state == "latched"
        assert rig.stays_still()
        rig.resume()
        states = kinds(rig.arm)
        assert states.index("latched") < states.index("warning") < states.index("free")


@pytest.mark.needs("bells")
def test_a_command_rings_a_bell_through_the_camera(peer):
    """It is spoken, where the robot has microphones."""
    spoken = peer.can("hear")
    options = ["--headless", "--scene", peer.scene, *([] if spoken else ["--speech", "off"])]
    with contextlib.closing(Client()) as client, running_stack(*arguments(peer), *options) as stack:
        turns, speaking = client.watch("dialogue"), client.watch("speaking")

        def wait(condition):
            try:
                wait_for(condition, "the stack", 90)
            except Exception as error:
                raise AssertionError("".join(stack.lines)) from error

        if peer.can("real"):
            wait(lambda: turns and turns[-1].kind == "holding")
            client.send("heard", "resume")
        wait(lambda: turns and turns[-1].kind == "ready")
        first, rung = len(client.events), len(peer.rung()) if peer.can("rung") else 0
        if spoken:
            wait(lambda: speaking and speaking[-1].kind == "off")
            peer.hear(synthesise("please hit the green bell fast"))
        else:
            client.send("heard", "hit green fast")
        wait(lambda: {"done", "refused", "stopped"} & set(kinds(client.events[first:])))
        events = client.events[first:]
        assert "done" in kinds(events), "".join(stack.lines)
        assert set(peer.rung()[rung:] if peer.can("rung") else touched(events)) == {"green"}
