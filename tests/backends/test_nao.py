"""The parts of the NAO backends that need no peer. The rest is in tests/contract/."""

import math
import stat
from dataclasses import replace

import numpy as np
import pytest
import rclpy
from hypothesis import given
from hypothesis import strategies as st
from rclpy.context import Context
from rclpy.signals import SignalHandlerOptions

from linkbot.backends.follower import PERIOD
from linkbot.backends.nao_care import Care, Vitals
from linkbot.backends.nao_motors import Pacer
from linkbot.backends.naoqi_audio import FrontMicrophones
from linkbot.backends.qi_address import read_address
from linkbot.backends.webots_session import controller_url
from linkbot.backends.webots_world import WORLD, world
from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.nodes.naoqi_driver import driver_actions, write_driver_parameters
from linkbot.nodes.plan import discovery_environment
from linkbot.stack.options import Options
from linkbot.values.errors import LinkbotError

NAO = load_robot("nao")
WELL = Vitals(0, 0.02, 0.13, "Standing", True, True, False, {"LKneePitch": 40}, 0.9, False)


@pytest.mark.parametrize(
    ("text", "password", "url", "sent"),
    [
        ("nao.local", "", "tcp://nao.local:9559", ""),
        (" NAO.local:9600 ", "", "tcp://nao.local:9600", ""),
        ("nao.local", "secret", "tcps://nao.local:9503", "secret"),
        ("TCP://nao.local/", "secret", "tcp://nao.local:9559", ""),  # never in the clear
    ],
)
def test_reads_an_address(monkeypatch, text, password, url, sent):
    monkeypatch.setenv("LINKBOT_PASSWORD", password)
    address = read_address(text)
    assert (address.url, address.password) == (url, sent)
    assert "secret" not in repr(address)


@pytest.mark.parametrize(
    "text", ["", "http://nao", "http://nao:80", "nao:port", "nao:99999", "a b", "a..b", "[::1"]
)
def test_a_bad_address_names_the_fix(text):
    with pytest.raises(LinkbotError, match="address"):
        read_address(text)


@pytest.mark.parametrize("merged", [1, 12])
def test_a_ramp_gets_the_speed_that_fills_its_ticks(merged):
    pacer, pose = Pacer(NAO), NAO.rest_pose
    for _ in range(merged):
        pose[2] -= 0.05 * PERIOD / 0.24
        pacer.want(pose)
    angles, fraction = pacer.take(pose)
    assert (angles, fraction) == (pose.tolist(), pytest.approx(0.025, abs=0.004))
    assert pacer.take(pose) is None


@given(st.floats(-3, 3), st.floats(-3, 3) | st.just(math.nan))
def test_the_speed_is_never_zero_nor_far_above_the_guards(step, lag):
    pacer = Pacer(NAO)
    pacer.want(NAO.rest_pose + step)
    _, fraction = pacer.take(NAO.rest_pose + lag)
    assert 0 < fraction * min(joint.speed for joint in NAO.joints) <= 1.11 * NAO.limits.speed


@pytest.mark.parametrize(
    ("changes", "waking", "objection"),
    [
        ({}, False, ""),
        ({"tilt": 0.2}, False, "tilted"),
        ({"tilt": math.nan}, False, "tilted"),
        ({"tilt": 0.2}, True, ""),
        ({"tilt": 1.5}, True, "tilted"),
        ({"tilt": 0.2, "bend": 2.1, "family": "Crouching", "legs_stiff": False}, False, ""),
        ({"bend": 1.5, "family": "Sitting"}, False, "not on my feet"),
    ],
)
def test_objects_to_a_wrong_posture(changes, waking, objection):
    said = Care().objection(replace(WELL, **changes), waking)
    assert objection in said if objection else not said


def test_a_hot_motor_must_cool_and_a_charging_battery_will_do():
    care = Care()
    said = [care.tiredness(replace(WELL, temperatures={"LKneePitch": heat})) for heat in (65, 68, 65, 60, 65)]
    assert list(map(bool, said)) == [False, True, True, False, False]
    assert said[1] == "My left knee pitch motor is hot. Take the table away and make me crouch."
    assert "battery" in care.tiredness(replace(WELL, battery=0.1))
    assert not care.tiredness(replace(WELL, battery=0.1, charging=True))


@pytest.mark.parametrize(("rate", "channels"), [(48000, [3, 5, 0, 2]), (48000, [0, 2, 1, 4]), (16000, [4])])
def test_takes_the_front_microphones(rate, channels):
    tone = 8000 * np.sin(2 * np.pi * 400 * np.arange(rate) / rate)
    frames = np.column_stack([tone if code < 3 or len(channels) == 1 else -tone for code in channels])
    samples = FrontMicrophones().convert(rate, channels, frames.astype(np.int16).ravel())
    assert len(samples) == pytest.approx(16000, abs=600)
    assert samples.std() == pytest.approx(tone.std(), rel=0.03)


@pytest.mark.parametrize(("rate", "channels"), [(48000, []), (48000, [0, 1, 2]), (0, [0])])
def test_refuses_audio_that_makes_no_sense(rate, channels):
    with pytest.raises(LinkbotError):
        FrontMicrophones().convert(rate, channels, [0] * 8)


@pytest.mark.parametrize("password", ["1234", 'y: "é\\ #'])
def test_the_driver_gets_its_password_from_a_private_file(tmp_path, monkeypatch, password):
    for name, value in (discovery_environment("local") | {"LINKBOT_PASSWORD": password}).items():
        monkeypatch.setenv(name, value)
    file = write_driver_parameters(Options(backend="naoqi", address="nao.local"), tmp_path)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    context, arguments = Context(), ["--ros-args", "--params-file", str(file)]
    rclpy.init(args=arguments, context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("naoqi_driver", context=context)
    values = node.declare_parameters("", [("password", ""), ("nao_ip", ""), ("nao_port", 0)])
    node.destroy_node()
    context.shutdown()
    assert [each.value for each in values] == [password, "nao.local", 9503]
    with pytest.raises(LinkbotError, match="whole subnet"):
        write_driver_parameters(Options(backend="naoqi", address="nao.local", discovery="subnet"), tmp_path)


@pytest.mark.parametrize("options", [Options(backend="qi"), Options(backend="naoqi", nodes="vision")])
def test_the_driver_starts_only_beside_its_bridge(options, tmp_path):
    assert driver_actions(options, tmp_path) == []


def test_the_shipped_world_follows_the_descriptions():
    """After a change: python -m linkbot.backends.webots_world > config/webots/bells.wbt"""
    text = WORLD.read_text()
    assert text == world(NAO, load_layout("bells"))
    assert [text.count(pair[0]) == text.count(pair[1]) for pair in ("{}", "[]")] == [True, True]


@pytest.mark.parametrize("address", ["ipc://1234/NAO", "127.0.0.1:port"])
def test_a_bad_address_of_webots_names_the_fix(address):
    with pytest.raises(LinkbotError, match="HOST:PORT"):
        controller_url(address)
