from dataclasses import replace

import numpy as np
import pytest
from reading import field, kinds

from linkbot.backends.backend import Link
from linkbot.backends.bridge import IDLE, WARNING, Bridge
from linkbot.backends.follower import STALE
from linkbot.backends.sim.simulator import Simulator
from linkbot.body.description import load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import load_layout
from linkbot.evaluation.lockstep import Lockstep
from linkbot.values.episode import Motion
from linkbot.values.sensing import Joints, JointTarget

NAO, BELLS = load_robot("nao"), load_layout("bells")
JOINT = "LShoulderPitch"
COLUMN = NAO.columns([JOINT])[0]
REST = NAO.rest_pose[COLUMN]


class Rig:
    def __init__(self, backend=Simulator, real=False):
        self.clock, self.guard = Lockstep(), Guard(NAO, BELLS.table)
        self.bridge = Bridge(self.clock.send, backend(Link(NAO, BELLS, ())), self.guard, 0, real)
        self.clock.add(self.bridge)
        self.events, self.commands = [], []
        self.clock.tap("events", self.events.append)
        self.clock.tap("joint_commands", lambda joints: self.commands.append(joints.angles))
        self.arm = []
        self.clock.tap("arm", self.arm.append)
        self.clock.run(1)

    @property
    def angle(self):
        return self.bridge.backend.data.qpos[COLUMN]

    def target(self, times, angles, owner="a", final=False, age=0.0, joint=JOINT):
        motion = Motion((joint,), np.array(times, float), np.array(angles, float)[:, None])
        self.clock.send("joint_target", JointTarget(self.clock.now - age, 1, owner, motion, final))

    def raise_arm(self, ticks, owner="a", first=0):
        for tick in range(first, first + ticks):
            self.target([0, 1], [REST - 0.12 * tick, REST - 0.12 * tick - 0.5], owner)
            self.clock.run(0.24)


def test_follows_a_motion_to_its_end_and_frees_the_arms():
    rig = Rig()
    rig.target([0, 0.3], [REST, REST - 0.2], final=True)
    rig.clock.run(1)
    rig.target([0, 0.3], [REST - 0.2, REST - 0.3], "b", final=True)
    rig.clock.run(1)
    assert kinds(rig.events) == ["moving", "moving"]
    assert rig.angle == pytest.approx(REST - 0.3, abs=0.005)


def test_stop_holds_one_pose_and_resume_restarts_nothing():
    rig = Rig()
    rig.raise_arm(2)
    rig.bridge.stop("Asked.", rig.clock.now)
    rig.raise_arm(1, first=2)
    held, sent = rig.angle, len(rig.commands)
    rig.target([0, 1], [held, held - 0.3], "sent while latched")
    rig.clock.run(0.1)
    rig.bridge.resume(rig.clock.now)
    for owner in ("a", "sent while latched"):
        rig.target([0, 1], [held, held - 0.3], owner)
    rig.target([0, 1], [held, held - 0.3], "delayed on its way", age=0.05)
    rig.clock.run(1)
    assert len(rig.commands) == sent
    assert rig.angle == pytest.approx(held, abs=0.002)
    assert field(rig.events, "stopped", "reason") == ["Asked."]


def test_holds_when_targets_no_longer_come():
    rig = Rig()
    rig.raise_arm(1)
    rig.clock.run(2)
    moving, stopped = rig.events
    assert "no longer arrive" in stopped["reason"]
    assert stopped.stamp - moving.stamp <= 0.5


def test_the_arms_have_one_owner():
    rig = Rig()
    rig.raise_arm(1)
    rig.target([0, 0.2], [REST - 0.12, REST + 0.1], "intruder", final=True)
    rig.raise_arm(2, first=1)
    assert (np.diff(np.array(rig.commands)[:, COLUMN]) <= 1e-9).all()
    assert kinds(rig.events) == ["moving"]


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ({"times": [0, 1], "angles": [REST, np.nan]}, "not a number"),
        ({"times": [0, 1], "angles": [REST, REST - 0.1], "age": 2}, "old stamp"),
        ({"times": [0, 1], "angles": [REST, REST - 0.1], "age": -2}, "old stamp"),
        ({"times": [0], "angles": [REST - np.radians(60)]}, "did not start where the arm is"),
        ({"times": [0, 0.1], "angles": [REST, REST - 1]}, "too fast"),
        ({"times": [0, 9], "angles": [REST, 3]}, "past its limit"),
        ({"times": [1, 0], "angles": [REST, REST]}, "forwards"),
        ({"times": [0, 1], "angles": [0, 0], "joint": "Tail"}, "no joint Tail"),
    ],
)
def test_a_bad_target_moves_nothing(target, reason):
    rig = Rig()
    rig.target(**target)
    rig.clock.run(1)
    assert kinds(rig.events) == ["stopped"]
    assert reason in rig.events[0]["reason"]
    assert rig.angle == pytest.approx(REST, abs=1e-3)


def test_a_robot_that_ignores_its_commands_is_a_fault():
    class Limp(Simulator):
        def command(self, pose):
            pass

    rig = Rig(Limp)
    rig.raise_arm(4)
    assert field(rig.events, "stopped", "reason") == [f"The joint {JOINT} does not follow its commands."]
    assert rig.commands[-1][COLUMN] == pytest.approx(REST, abs=1e-3)


def test_old_readings_hold_the_arm():
    class Frozen(Simulator):
        def read(self, now):
            return replace(super().read(now), stamp=min(now, 1.0))

    rig = Rig(Frozen)
    rig.raise_arm(4)
    assert field(rig.events, "stopped", "reason") == ["The robot no longer reports its joints."]


@pytest.mark.parametrize("jump", [2 * STALE, -5])
def test_a_late_tick_or_a_clock_jump_holds_the_arm(jump):
    rig = Rig()
    rig.raise_arm(1)
    before = rig.commands[-1]
    rig.bridge.tick(rig.clock.now + jump)
    rig.clock.run(0)
    assert "overloaded" in rig.events[-1]["reason"]
    assert np.array_equal(rig.commands[-1], before)


class Hardware(Simulator):
    """Limp at first, and as tired or upset as a test says."""

    halt = tired = ""

    def __init__(self, link):
        super().__init__(link)
        self.relax()

    def read(self, now):
        return replace(super().read(now), halt=self.halt, tired=self.tired)


def awake_hardware():
    rig = Rig(Hardware, real=True)
    rig.bridge.resume(rig.clock.now)
    rig.clock.run(WARNING + 0.1)
    return rig


def test_real_hardware_starts_latched_and_stiffens_after_a_warning_from_the_measured_pose():
    rig = Rig(Hardware, real=True)
    rig.raise_arm(2)
    rig.bridge.resume(rig.clock.now)
    rig.bridge.backend.guide(Joints(0, (JOINT,), np.array([0.4])))
    rig.clock.run(WARNING - 0.1)
    assert rig.arm[-1].kind == "warning"
    assert not rig.commands
    rig.clock.run(1)
    assert rig.arm[-1].kind == "free"
    assert rig.arm[-1]["unsettled"]
    assert rig.angle == pytest.approx(0.4, abs=0.01)


def test_no_resume_while_the_robot_objects_and_none_by_itself_afterwards():
    rig = awake_hardware()
    rig.bridge.backend.halt = "I am tilted."
    rig.clock.run(0.1)
    rig.bridge.resume(rig.clock.now)
    rig.bridge.backend.halt = ""
    rig.clock.run(5)
    assert (rig.arm[-1].kind, rig.arm[-1]["reason"]) == ("latched", "I am tilted.")


@pytest.mark.parametrize("cause", ["idle", "tired", "exit"])
def test_real_hardware_parks_and_relaxes(cause):
    rig = awake_hardware()
    rig.bridge.backend.tired = "I am hot." if cause == "tired" else ""
    if cause == "exit":
        assert rig.clock.run(6, until=lambda: not rig.bridge.wind_down(rig.clock.now))
    rig.clock.run(IDLE + 6 if cause == "idle" else 6)
    assert rig.arm[-1].kind == "latched"
    assert not rig.bridge.backend.read(rig.clock.now).engaged
    assert rig.commands[-1] == pytest.approx(NAO.parking_poses()[-1])


def test_an_exit_in_mid_motion_holds_and_does_not_park():
    rig = awake_hardware()
    rig.raise_arm(2)
    assert not rig.bridge.wind_down(rig.clock.now)
    assert rig.bridge.backend.read(rig.clock.now).engaged


def test_held_arms_that_are_hot_go_limp_on_resume_once_the_user_has_been_warned():
    rig = awake_hardware()
    rig.raise_arm(2)
    rig.bridge.stop("Asked.", rig.clock.now)
    rig.bridge.backend.tired, sent = "I am hot.", len(rig.commands) + 1
    for wait, stiff in ((1, True), (WARNING, False)):
        rig.clock.run(wait)
        assert rig.arm[-1]["reason"].startswith("I am hot. Hold my arms")
        rig.bridge.resume(rig.clock.now)
        assert rig.bridge.backend.read(rig.clock.now).engaged == stiff
    rig.clock.run(1)
    assert (rig.arm[-1].kind, rig.arm[-1]["reason"], len(rig.commands)) == ("latched", "I am hot.", sent)


def test_real_hardware_shares_few_readings_at_rest_and_all_in_motion():
    rig, states = awake_hardware(), []
    rig.clock.tap("joint_states", states.append)
    rig.clock.run(2)
    assert 8 <= len(states) <= 11
    states.clear()
    rig.raise_arm(2)
    assert len(states) == 24
