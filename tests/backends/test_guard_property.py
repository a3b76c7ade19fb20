"""No sequence of targets, requests and sensor readings gets a command past the guard's limits."""

import itertools
import os
from functools import cache

import mujoco
import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from linkbot.backends.backend import Backend, Reading
from linkbot.backends.bridge import Bridge
from linkbot.body.description import load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import load_layout
from linkbot.body.skeleton import robot_spec
from linkbot.values.episode import Motion
from linkbot.values.event import Event
from linkbot.values.sensing import JointTarget

# As docs/safety.md states them. The oracle takes nothing from the guard's code.
TICK, LONGEST_STEP = 0.02, 0.04
SLACK = 1e-4
EXAMPLES = int(os.environ.get("LINKBOT_EXAMPLES", 40))
seeds = st.integers(0, 2**16)


class Oracle:
    """Judges each command that reaches the motors, from the robot's description alone."""

    def __init__(self, robot, table):
        self.robot, names = robot, list(robot.joint_names)
        self.low, self.high = np.array([joint.range for joint in robot.joints]).T
        self.speed = np.array([min(joint.speed, robot.limits.speed) for joint in robot.joints])
        self._sums = [
            ([names.index(name) for name in it.weights], list(it.weights.values()), (it.low, it.high))
            for it in robot.couplings
        ]
        self._model = model = robot_spec(robot, table).compile()
        self._data = mujoco.MjData(model)
        kinds, meets = model.geom_contype, model.geom_conaffinity
        self._pairs = [
            (a, b)
            for a, b in itertools.combinations(range(model.ngeom), 2)
            if kinds[a] & meets[b] or kinds[b] & meets[a]
        ]
        assert self._pairs

    def excess(self, pose):
        """By how much the pose is past each limit of a joint, a tendon and a gap."""
        beyond = list(np.maximum(self.low - pose, pose - self.high))
        for columns, weights, (least, most) in self._sums:
            beyond.append(max(least - pose[columns] @ weights, pose[columns] @ weights - most))
        self._data.qpos[:] = pose
        mujoco.mj_kinematics(self._model, self._data)
        clearance = self.robot.limits.clearance
        gaps = [
            mujoco.mj_geomDistance(self._model, self._data, *pair, clearance, None) for pair in self._pairs
        ]
        return np.maximum([*beyond, clearance - min(gaps)], 0)


@cache
def guard_and_oracle(name):
    robot = load_robot(name)
    table = load_layout(robot.scene).table
    return Guard(robot, table), Oracle(robot, table)


class Liar(Backend):
    """A robot whose sensors say whatever the test likes. Each command is judged as it arrives."""

    can_relax = True

    def __init__(self, oracle):
        self.oracle, self.now = oracle, 0.0
        self.pose = oracle.robot.rest_pose
        self.error, self.age, self.halt, self.tired = 0.0, 0.0, "", ""
        self.stiff = self.obeys = True
        self._sent = []  # when, and what, since the arms were last loose
        self._reported = []  # poses of loose arms: commands may start from one that was reported twice

    def read(self, now):
        pose = self.pose + self.error
        if not (self.stiff and self._sent):
            self._sent, self._reported = [], [*self._reported, pose]
        return Reading(now - self.age, pose, engaged=self.stiff, halt=self.halt, tired=self.tired)

    def engage(self):
        self.stiff = True

    def relax(self):
        self.stiff = False

    def command(self, pose):
        oracle = self.oracle
        assert np.isfinite(pose).all()
        last = self._sent[-1][1] if self._sent else self._start_of(pose)
        assert (np.abs(pose - last) <= oracle.speed * LONGEST_STEP + SLACK).all(), "too large a step"
        for then, earlier in self._sent[-30:]:
            assert (
                np.abs(pose - earlier) <= oracle.speed * (self.now - then + LONGEST_STEP) + SLACK
            ).all(), "too fast"
        # Loose arms may have been left past a limit, but no command takes them further.
        assert (oracle.excess(pose) <= oracle.excess(last) + SLACK).all(), "past a limit"
        self._sent.append((self.now, pose.copy()))
        if self.stiff and self.obeys:
            self.pose = pose.copy()

    def _start_of(self, command):
        near = self.oracle.robot.limits.tracking
        confirmed = [b for a, b in itertools.pairwise(self._reported) if (np.abs(a - b) <= near).all()]
        assert confirmed, "a command before the pose was known"
        return min(reversed(confirmed), key=lambda pose: np.abs(pose - command).max().round(1))


def machine_for(name, real, reached):
    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            guard, self.oracle = guard_and_oracle(name)
            self.robot, self.owners = Liar(self.oracle), itertools.count()
            self.sent = self.robot.pose
            self.bridge = Bridge(self._tap, self.robot, guard, 0.0, real)
            self.ticks(3, TICK)
            self.recover()

        def _tap(self, topic, value):
            if topic == "joint_commands":
                self.sent = value.angles
            elif topic == "events" and value.kind == "stopped":
                reached.add(value["reason"])

        def _send(self, times, poses, owner, final=True, age=0.0):
            motion = Motion(self.oracle.robot.joint_names, np.array(times, float), np.array(poses))
            now = self.robot.now
            self.bridge.on_joint_target(JointTarget(now - age, 1, str(owner), motion, final), now)

        @rule(count=st.integers(1, 12), gap=st.sampled_from([TICK, TICK, 0.0, 0.001, 0.1, 0.4, 3.0]))
        def ticks(self, count, gap):
            for _ in range(count):
                self.robot.now += gap
                self.bridge.tick(self.robot.now)

        @rule(
            seed=seeds,
            reach=st.sampled_from([0.3, 1.5, 4]),
            stretches=st.integers(1, 6),
            ahead=st.sampled_from([0, 0.19]),
        )
        def head_for_anywhere(self, seed, reach, stretches, ahead):
            """Each stretch passes the first check, so only the check of each command is left to refuse it."""
            random, oracle, owner = np.random.default_rng(seed), self.oracle, next(self.owners)
            way = random.normal(0, reach, len(self.sent)) * (random.random(len(self.sent)) < 0.5)
            for _ in range(stretches):
                start = self.sent + np.clip(way, -ahead, ahead)
                end = np.clip(
                    start + np.clip(way, -0.3 * oracle.speed, 0.3 * oracle.speed), oracle.low, oracle.high
                )
                self._send([0, 0.4], [start, end], owner, final=False)
                self.ticks(4, 0.05)

        @rule(seed=seeds, size=st.sampled_from([0.01, 0.03, 0.19]), count=st.integers(1, 8))
        def flood(self, seed, size, count):
            way = size * np.random.default_rng(seed).choice([-1, 0, 1], len(self.sent))
            for _ in range(count):
                self._send([0], [self.sent + way], next(self.owners))

        @rule(
            times=st.lists(st.floats(), min_size=1, max_size=3),
            angle=st.floats(),
            seed=seeds,
            age=st.floats(-1, 1),
            final=st.booleans(),
        )
        def any_target(self, times, angle, seed, age, final):
            poses = np.tile(self.sent, (len(times), 1))
            poses[-1, seed % len(self.sent)] += angle
            self._send(times, poses, seed % 3, final, age)

        @rule(
            seed=seeds,
            error=st.floats(-1.5, 1.5) | st.floats(),
            ticks=st.integers(1, 20),
            lasts=st.booleans(),
        )
        def misread(self, seed, error, ticks, lasts):
            self.robot.error = np.where(np.arange(len(self.sent)) == seed % len(self.sent), error, 0)
            self.ticks(ticks, TICK)
            self.robot.error = self.robot.error if lasts else 0.0

        @rule(
            change=st.sampled_from(
                [
                    ("age", 0.3),
                    ("age", 9),
                    ("age", -9),
                    ("age", np.nan),
                    ("obeys", False),
                    ("stiff", False),
                    ("halt", "Tilted."),
                    ("tired", "Hot."),
                ]
            )
        )
        def fail(self, change):
            setattr(self.robot, *change)

        @rule(seed=seeds)
        def guide(self, seed):
            self.request("relax")
            if not self.robot.stiff:
                moved = self.robot.pose + np.random.default_rng(seed).normal(0, 0.4, len(self.sent))
                self.robot.pose = self.sent = np.clip(moved, self.oracle.low - 0.1, self.oracle.high + 0.1)
                self.ticks(seed % 4, TICK)

        @rule(seed=seeds)
        def misread_as_the_arms_stiffen(self, seed):
            self.guide(seed)
            self.request("resume")
            for _ in range(10):
                self.ticks(not self.robot.stiff, 0.4)
            self.misread(seed, 0.6, 1, False)
            self.ticks(3, TICK)

        @rule(kind=st.sampled_from(["stop", "resume", "relax", "stiffen"]))
        def request(self, kind):
            self.bridge.on_latch(Event(self.robot.now, kind), self.robot.now)

        @rule()
        def recover(self):
            """Without this, most sequences would spend their steps latched."""
            robot = self.robot
            robot.error, robot.age, robot.halt, robot.tired, robot.obeys = 0.0, 0.0, "", "", True
            self.ticks(2, TICK)
            self.request("resume")
            self.ticks(10, 0.4)

        @rule(seed=seeds, mishap=st.sampled_from(["none", "misread", "stall", "flood", "block"]))
        def meet_a_mishap_in_mid_motion(self, seed, mishap):
            self.recover()
            if mishap == "flood":
                self.flood(seed, 0.03, 8)
            self.robot.obeys = mishap != "block"
            self.head_for_anywhere(seed, 4, 6 if mishap in ("none", "block") else 1, 0)
            if mishap == "misread":
                self.misread(seed, [0.3, -0.6, 0.9, -9][seed % 4], 1 + seed % 19, False)
            self.ticks(3, 0.5 if mishap == "stall" else TICK)

    return Machine


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # arithmetic on infinities
@pytest.mark.parametrize(("name", "real"), [("nao", False), ("nao", True), ("icub", True)])
def test_no_targets_and_readings_get_a_command_past_the_limits(name, real):
    reached = set()
    run_state_machine_as_test(
        machine_for(name, real, reached),
        settings=settings(
            max_examples=EXAMPLES, stateful_step_count=30, suppress_health_check=list(HealthCheck)
        ),
    )
    reasons = " ".join(reached)
    # The sequences must have put the guard to work.
    assert all(cause in reasons for cause in ("too close", "does not follow", "cannot be", "held up")), (
        reasons
    )
