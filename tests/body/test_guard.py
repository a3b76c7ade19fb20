from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.body import bells
from linkbot.body.description import load_robot
from linkbot.body.guard import LONGEST_STEP, Guard
from linkbot.body.layout import load_layout
from linkbot.body.paths import through
from linkbot.values.errors import RefusalError


@cache
def guard_of(name):
    robot = load_robot(name)
    return Guard(robot, load_layout(robot.scene).table)


def nao_moves_to(seconds=3, **angles):
    robot = load_robot("nao")
    goal = robot.rest_pose
    goal[robot.columns(list(angles))] = list(angles.values())
    return through(robot.joint_names, [0, seconds], [robot.rest_pose, goal], 0.1)


def test_nao_matches_its_published_check_value():
    hand, _ = guard_of("nao").kinematics.hand(np.zeros(12), "left")
    assert hand == pytest.approx([0.2187, 0.113, 0.08769])


def test_every_demonstration_passes():
    guard = guard_of("nao")
    motions = {episode.motion for episode in bells.bell_episodes()}
    assert len(motions) == 8
    for motion in motions:
        guard.check_motion(guard.whole_body(motion, guard.robot.rest_pose))


@pytest.mark.parametrize(
    ("motion", "reason"),
    [
        (nao_moves_to(LElbowRoll=0.2), "LElbowRoll would go past its limit"),
        (nao_moves_to(0.2, LShoulderPitch=0), "LShoulderPitch would move too fast"),
        (nao_moves_to(LShoulderPitch=1.0, LElbowRoll=-0.04), "too close to the table"),
        (nao_moves_to(LShoulderRoll=-0.3, LElbowYaw=0, LElbowRoll=-1.5), "body would come too close"),
        (nao_moves_to(LWristYaw=np.nan), "not a number"),
    ],
)
def test_rehearsal_names_what_is_wrong(motion, reason):
    with pytest.raises(RefusalError, match=reason):
        guard_of("nao").check_motion(motion)


@given(st.sampled_from(["nao", "icub"]), st.integers(0, 2**32), st.floats(-1, 5))
def test_no_wish_gets_a_step_past_the_limits(name, seed, elapsed):
    guard, random = guard_of(name), np.random.default_rng(seed)
    last = guard.robot.rest_pose
    wanted = last + random.normal(0, 2, len(last))
    for _ in range(60):
        try:
            command = guard.step(last, wanted, elapsed)
        except RefusalError:
            break
        assert (np.abs(command - last) <= guard.speed * LONGEST_STEP + 1e-9).all()
        assert (command >= guard.low - 1e-9).all() and (command <= guard.high + 1e-9).all()
        assert not guard.kinematics.intrusions(command)
        last = command


def test_an_arm_that_starts_too_near_may_leave_but_not_come_nearer():
    guard = guard_of("nao")
    down = nao_moves_to(LShoulderPitch=1.0, LElbowRoll=-0.04)
    near = next(pose for pose in down.poses if guard.kinematics.intrusions(pose))
    assert not np.array_equal(guard.step(near, guard.robot.rest_pose, 0.002), near)
    with pytest.raises(RefusalError):
        guard.step(near, down.poses[-1], 0.002)
