"""The yarp backend's logic, without YARP. tests/contract runs it against the real one."""

import math

import numpy as np
import pytest
from contract.peers.yarp import PARTS
from hypothesis import given
from hypothesis import strategies as st

from linkbot.backends.yarp import split_address
from linkbot.backends.yarp_axes import Axes, load_wiring
from linkbot.backends.yarp_stream import LONGEST_STEP, LOST, PAUSED, SETTLING_SPEED, STEP, Stream
from linkbot.body.description import load_robot
from linkbot.values.errors import LinkbotError

ICUB, WIRING = load_robot("icub"), load_wiring()
LIMITS = {axis: limits for part in PARTS.values() for axis, limits in part.items()}
SPEED = 100.0


@pytest.mark.parametrize(
    ("address", "server", "prefix"),
    [
        ("", None, ""),
        ("/icubSim/", None, "/icubSim"),
        (" icub-srv ", ("icub-srv", 10000), ""),
        ("127.0.0.1:10001/lab/icub", ("127.0.0.1", 10001), "/lab/icub"),
    ],
)
def test_an_address_names_a_server_and_a_prefix(address, server, prefix):
    assert split_address(address) == (server, prefix)


@pytest.mark.parametrize("address", ["tcp://icub", "icub:port", "icub:99999", "/icub sim", '/a") (b'])
def test_a_bad_address_is_refused(address):
    with pytest.raises(LinkbotError, match="write it as"):
        split_address(address)


@given(st.integers(0, 2**32))
def test_a_pose_comes_back_from_the_axes(seed):
    axes = Axes(ICUB, WIRING, LIMITS, ())
    pose = np.random.default_rng(seed).uniform(*np.array([joint.range for joint in ICUB.joints]).T)
    assert set(axes.angles(pose)) == set(LIMITS)
    assert axes.pose(axes.angles(pose), ICUB.rest_pose) == pytest.approx(pose)


def test_a_hand_with_a_broken_finger_is_left_alone():
    axes = Axes(ICUB, WIRING, LIMITS, ["l_pinky"])
    assert axes.missing == ["left hand"]
    assert "r_index_distal" in axes.driven
    assert "l_index_distal" not in axes.driven


@pytest.mark.parametrize(
    ("limits", "cause"),
    [({"joint0": (0, 100)}, "no axis torso_pitch, only joint0"), (LIMITS | {"l_elbow": (15, 60)}, "l_elbow")],
)
def test_a_robot_that_does_not_fit_is_refused(limits, cause):
    with pytest.raises(LinkbotError, match=cause):
        Axes(ICUB, WIRING, limits, ())


class Bench:
    """Two axes that jump to each command in direct mode, and to their last reference on entering it."""

    def __init__(self):
        self.limits = {"elbow": (15, 106), "eyes": (-30, 30)}
        self.angles, self.modes = {"elbow": 40.0, "eyes": 0.0}, dict.fromkeys(self.limits, "position")
        self.reference, self.sent = dict.fromkeys(self.limits, 0.0), []
        self.now = self.heard_at = 0.0
        self.silent = False
        self.stream = Stream(self, list(self.limits), SPEED, 0.02)
        self.run(0.1)

    def read(self, now):
        self.heard_at = self.heard_at if self.silent else now
        self.angles |= {axis: self.reference[axis] for axis, mode in self.modes.items() if mode == "direct"}
        return self.heard_at

    def send(self, angles):
        self.reference = dict(angles)
        self.sent.append(list(angles.values()))

    def switch(self, axes, mode):
        self.modes |= dict.fromkeys(axes, mode)

    def run(self, seconds, step=STEP):
        for _ in range(math.ceil(seconds / step)):
            self.now += step
            self.stream.step(self.now)

    def engage(self, seconds=2):
        self.stream.engage({"eyes": -30}, self.now)
        self.run(seconds)
        return self

    def command(self, elbow):
        self.stream.command({"elbow": elbow, "eyes": -30}, self.now)


def test_engaging_starts_from_the_measured_pose_and_places_the_eyes_slowly():
    bench = Bench()
    bench.command(100)
    bench.run(1)
    assert not bench.sent
    elbow, eyes = np.array(bench.engage().sent).T
    assert (bench.stream.state, set(elbow), eyes[0], eyes[-1]) == ("on", {40}, 0, pytest.approx(-30))
    assert np.abs(np.diff(eyes)).max() <= SETTLING_SPEED * STEP + 1e-6


@pytest.mark.parametrize("seconds", [0.1, 0.6])
def test_a_hold_gives_up_engaging(seconds):
    bench = Bench().engage(seconds)
    bench.stream.hold({"elbow": 40, "eyes": -30}, bench.now)
    sent = len(bench.sent)
    bench.run(3)
    assert (bench.stream.state, len(bench.sent)) == ("off", sent)


def test_a_tick_of_the_bridge_is_spread_over_two_steps():
    bench = Bench().engage()
    bench.now += STEP
    bench.command(41)
    bench.stream.step(bench.now)
    bench.run(STEP)
    assert [elbow for elbow, _ in bench.sent[-2:]] == pytest.approx([40.5, 41])


@given(st.lists(st.tuples(st.floats(-400, 400), st.floats(0.001, 0.3), st.booleans()), max_size=30))
def test_no_command_is_a_large_step_or_out_of_range(orders):
    bench = Bench().engage()
    for elbow, lateness, bench.silent in orders:
        bench.command(elbow)
        bench.run(3 * lateness, lateness)
    elbow = np.array(bench.sent)[:, 0]
    assert np.abs(np.diff(elbow)).max() <= SPEED * LONGEST_STEP + 1e-6
    assert 15 - 1e-6 <= elbow.min() <= elbow.max() <= 106 + 1e-6


def test_few_commands_go_into_a_silent_link_and_a_hold_there_does_not_catch_up():
    bench = Bench().engage()
    bench.silent = True
    bench.command(100)
    bench.run(0.25)
    bench.stream.hold({"elbow": 100, "eyes": -30}, bench.now)
    bench.silent = False
    bench.run(1)
    assert bench.angles["elbow"] <= 40 + SPEED * PAUSED + 1e-6


@pytest.mark.parametrize("mishap", ["silence", "late", "position", "fault"])
def test_after_a_mishap_nothing_is_sent_until_it_is_engaged_again(mishap):
    bench = Bench().engage()
    bench.silent = mishap == "silence"
    if mishap in ("position", "fault"):
        bench.modes["elbow"] = mishap
    bench.run(2 * LOST, 2 * LOST if mishap == "late" else STEP)
    assert bool(bench.stream.halt(bench.now)) == (mishap in ("silence", "fault"))
    bench.silent, bench.modes["elbow"], sent = False, "direct", len(bench.sent)
    bench.command(60)
    bench.run(1)
    assert len(bench.sent) == sent
    assert bench.engage().stream.state == "on"
