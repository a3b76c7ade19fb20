"""What only a real NAO does: through a running bridge, and then on the bare backend."""

import contextlib
import importlib
import socket
import subprocess
import threading
import time
from collections import defaultdict

import numpy as np
import pytest
import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from contract.rig import arguments, linkbot
from linkbot.backends import nao_voice
from linkbot.backends.backend import Link
from linkbot.backends.nao import WAKING_QUESTION
from linkbot.nodes.client import wait_for
from linkbot.nodes.plan import discovery_environment
from linkbot.values.errors import LinkbotError

both, only_qi, only_naoqi = pytest.mark.only("qi", "naoqi"), pytest.mark.only("qi"), pytest.mark.only("naoqi")
PASSWORD = "correct horse"


@both
def test_a_touch_on_any_pad_of_the_head_holds_the_arm(rig, peer):
    def tap(pad):
        peer.remote.touch(pad, True)
        peer.remote.touch(pad, False)
        rig.wait(lambda: rig.state == "latched", "the hold")
        assert "head" in rig.arm[-1]["reason"]

    assert not rig.move(rig.raised, until=lambda: rig.has_left_rest() and tap(0), speed=0.2)
    assert not rig.near(rig.raised)
    for pad in (1, 2):
        rig.resume()
        tap(pad)


@both
def test_commands_are_absolute_and_spread_over_their_tick(rig, peer):
    first = len(peer.remote.get("fractions"))
    assert rig.move((rig.robot.rest_pose + rig.raised) / 2, speed=0.05 / 0.24)
    assert np.median(peer.remote.get("fractions")[first:]) == pytest.approx(0.025, abs=0.008)
    assert peer.backend == "qi" or set(peer.remote.get("relative")) == {0}


@both
def test_a_second_linkbot_cannot_take_over(rig, peer):
    result = linkbot(
        "run", "--backend", "qi", *arguments(peer)[2:], "--nodes", "bridge", "--namespace", "two"
    )
    assert result.returncode == 1
    assert "in use by another linkbot" in result.stderr
    rig.resume()
    assert rig.move((rig.robot.rest_pose + rig.raised) / 2, speed=1.0)


@both
def test_the_user_is_told_of_audio_that_never_arrives(rig, peer):
    health = rig.client.watch("diagnostics")
    peer.remote.set(mute=True)
    rig.wait(
        lambda: any("qi_listen_url" in one.message.lower() for some in health for one in some), "the fix", 10
    )


class Bare:
    """A backend in this process, with a node as the bridge lends it."""

    def __init__(self, peer, address):
        self.sent, self._context = defaultdict(list), Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node("bridge", namespace="linkbot", context=self._context)
        link = Link(peer.description, peer.layout, (), address, self._send, time.time, self._node)
        try:
            self.backend = importlib.import_module(f"linkbot.backends.{peer.backend}").connect(link)
        except LinkbotError:
            self._context.shutdown()
            raise
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self._node)

    def until(self, condition):
        """Tick as the bridge would, and return the reading that meets the condition."""

        def tick():
            for _ in range(5):
                self._executor.spin_once(timeout_sec=0)
            self.reading = self.backend.read(time.time())
            return condition(self.reading)

        wait_for(tick, "the backend")
        return self.reading

    def wake(self):
        self.backend.engage()
        self.until(lambda reading: reading.engaged)

    def close(self):
        self.backend.close()
        self._node.destroy_node()
        self._context.shutdown()

    def _send(self, topic, value):
        self.sent[topic].append(value)


@pytest.fixture
def connect(peer, monkeypatch):
    """To a robot that crouches, with nothing in its log."""
    for name, value in discovery_environment("local").items():
        monkeypatch.setenv(name, value)
    peer.remote.crouch()
    peer.remote.set(log=[], said=[])
    with contextlib.ExitStack() as opened:
        yield lambda address=peer.address: opened.enter_context(contextlib.closing(Bare(peer, address)))


@only_qi
def test_it_asks_before_each_waking_and_ends_autonomous_life_first(peer, connect):
    peer.remote.set(life="solitary", posture="Standing", awake=True)
    nao = connect()
    assert nao.backend.greeting == WAKING_QUESTION
    assert not nao.until(lambda reading: nao.sent["image"]).engaged
    assert peer.remote.get("log") == []
    nao.wake()
    assert peer.remote.get("log") == ["life disabled", "wakeUp", "Stand", "stiffen"]

    peer.remote.crouch()
    assert not nao.until(lambda reading: "no longer stand" in reading.halt).engaged
    nao.backend.engage()
    nao.until(lambda reading: reading.halt == WAKING_QUESTION)
    assert peer.remote.get("log").count("wakeUp") == 1
    nao.wake()
    assert peer.remote.get("log").count("wakeUp") == 2


@only_qi
def test_a_hold_gives_up_the_waking(peer, connect):
    peer.remote.set(waking_time=1.0)
    nao = connect()
    nao.backend.engage()
    reading = nao.until(lambda reading: "wakeUp" in peer.remote.get("log"))
    nao.backend.hold(reading.pose)
    nao.until(lambda reading: peer.remote.get("awake"))
    time.sleep(0.3)
    assert peer.remote.get("log") == ["wakeUp", "stopMove"]
    assert not nao.until(lambda reading: True).engaged


@only_qi
def test_it_objects_to_a_tilt_a_wrong_posture_and_a_low_battery(peer, connect):
    peer.remote.set(posture="Sitting")
    nao = connect()
    nao.until(lambda reading: "not on my feet" in reading.halt)
    peer.remote.crouch()
    nao.until(lambda reading: not reading.halt)
    nao.wake()
    peer.remote.set_sensor("InertialSensor/AngleX", 0.25)
    peer.remote.set_sensor("Battery/Charge", 0.1)
    nao.until(lambda reading: "tilted" in reading.halt and "battery" in reading.tired)


@both
def test_limp_arms_follow_a_hand_and_stiffen_where_it_left_them(peer, connect):
    nao = connect()
    nao.wake()
    nao.backend.relax()
    assert not nao.until(lambda reading: peer.limp()).engaged
    there = peer.joints()
    there[3] += 0.3
    peer.remote.guide(there)
    nao.until(lambda reading: abs(reading.pose[3] - there[3]) < 0.005)
    nao.wake()
    assert peer.commands()[-1] == pytest.approx(there, abs=0.02)
    assert peer.remote.get("log").count("wakeUp") == 1
    peer.remote.set_sensor("RShoulderPitch/Temperature", 70.0)
    assert nao.until(lambda reading: reading.tired).tired.startswith("My right shoulder pitch motor is hot.")
    nao.backend.relax()
    nao.until(lambda reading: peer.limp())
    there[3] -= 0.3  # the next tests expect the arm where it was
    peer.remote.guide(there)
    nao.until(lambda reading: abs(reading.pose[3] - there[3]) < 0.005)


@both
def test_speaks_plain_text_in_order_and_survives_a_voice_that_hangs(peer, connect, monkeypatch):
    nao = connect()
    voice = nao.backend.voice
    peer.remote.set(speaking_time=0.3)
    for text in ("one \\pau=9000\\", "<two>"):
        voice.say(text)
    nao.until(lambda reading: not voice.speaking)
    assert peer.remote.get("said") == ["one pau=9000", "two"]
    peer.remote.set(speaking_time=600)
    monkeypatch.setattr(nao_voice, "_PATIENCE", 0.2)
    voice.say("a")
    nao.until(lambda reading: not voice.speaking)
    assert "did not finish" in voice.fault


@both
def test_silent_microphones_are_reported_with_the_fix(peer, connect):
    nao = connect()
    if peer.backend == "naoqi":
        nao.until(lambda reading: nao.sent["audio"])
        peer.remote.lose_reliability()
        nao.sent.clear()
    nao.until(lambda reading: len(nao.sent["audio"]) > 2)
    assert not nao.backend.notice(time.time())
    assert "qi_listen_url" in nao.backend.notice(time.time() + 4).lower()


@only_qi
def test_reconnects_after_a_restart_and_stays_disengaged(peer, connect):
    peer.remote.set(cameras=[f"Linkbot_{number}" for number in range(6)])  # as crashes leave them
    nao = connect()
    nao.wake()
    sent = len(peer.commands())
    peer.remote.drop()
    reading = nao.until(lambda reading: not reading.engaged)
    nao.backend.command(reading.pose + 0.02)
    nao.sent.clear()
    assert not nao.until(lambda it: not it.halt and len(nao.sent["image"]) > 1 and nao.sent["audio"]).engaged
    assert len(peer.commands()) == sent
    peer.remote.touch(1, True)
    nao.until(lambda reading: "head" in reading.halt)


@only_qi
def test_logs_in_over_tls(peer, connect, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=nao"]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    monkeypatch.setenv("LINKBOT_PASSWORD", PASSWORD)
    nao = connect(peer.remote.secure_address(certificate, key))
    nao.until(lambda reading: not reading.halt)
    (login,) = peer.remote.logins()
    assert all(word.encode() in login for word in ("user", "nao", "token", PASSWORD))


@only_qi
def test_a_refused_login_names_url_scheme_and_user_but_not_the_password(connect, monkeypatch, capfd):
    monkeypatch.setenv("LINKBOT_PASSWORD", PASSWORD)
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=lambda: server.accept()[0].close(), daemon=True).start()
        address = f"127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(LinkbotError, match=f"tcps://{address} as the user nao") as refusal:
            connect(address)
    assert PASSWORD not in str(refusal.value) + "".join(capfd.readouterr())


@only_qi
def test_a_robot_that_never_answers_ends_the_wait(connect, monkeypatch):
    monkeypatch.setattr("linkbot.backends.qi_session.PATIENCE", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.raises(LinkbotError, match="no answer"):
        connect(f"127.0.0.1:{server.getsockname()[1]}")


@only_naoqi
def test_a_robot_without_its_driver_is_one_sentence(peer, connect, monkeypatch):
    monkeypatch.setattr("linkbot.backends.naoqi._DRIVER_WAIT", 0.5)
    peer.remote.set(driving=False)
    with pytest.raises(LinkbotError, match="No naoqi_driver"):
        connect()
