import numpy as np
import pytest

from linkbot.body.description import load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import load_layout
from linkbot.body.steering import JOG_SPEED, Steering
from linkbot.values.stick import PERIOD


@pytest.fixture(params=["nao", "icub"])
def bodies(request):
    robot = load_robot(request.param)
    table = load_layout(robot.scene).table
    return robot, Steering(robot, table), Guard(robot, table)


def test_the_guard_lets_every_step_through(bodies):
    robot, steering, guard = bodies
    random, pose, travel = np.random.default_rng(0), robot.rest_pose, 0
    for leg in range(16):
        velocity, wild = JOG_SPEED * random.uniform(-1, 1, 3), random.uniform(guard.low - 1, guard.high + 1)
        for _ in range(60):
            step = (
                steering.follow(pose, pose, wild) if leg > 7 else steering.jog(pose, pose, "left", velocity)
            )
            assert np.allclose(guard.step(pose, step, PERIOD), step)
            assert not guard.kinematics.intrusions((pose + step) / 2)
            travel, pose = travel + np.abs(step - pose).max(), step
    assert travel > 5


def test_an_arm_that_is_held_back_is_not_sent_beyond_its_tracking_limit(bodies):
    robot, steering, guard = bodies
    pose = robot.rest_pose
    for _ in range(100):
        pose = steering.jog(pose, robot.rest_pose, "right", np.array([0, 0, JOG_SPEED]))
    assert np.abs(pose - robot.rest_pose).max() > 0.05
    assert not guard.lagging(pose, robot.rest_pose).any()
