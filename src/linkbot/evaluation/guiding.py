"""A simulated hand that guides NAO's limp arm, for tests and benchmarks of teaching."""

from collections.abc import Iterator

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.paths import through
from linkbot.values.episode import Motion
from linkbot.values.sensing import Joints

STEP = 0.05  # seconds


def wave(robot: Robot, seed: int) -> Motion:
    """The right arm goes up, swings out and in twice, and comes down: unevenly, as a person guides it."""
    random, joints = np.random.default_rng(seed), robot.arms["right"].joints
    rest = robot.rest_pose[robot.columns(joints)]
    swings = [np.array([-0.7, roll, 0.4, 0.9, 0.0]) for roll in (-0.3, -0.8, -0.3, -0.8)]
    poses = [pose + random.normal(0, 0.03, len(joints)) for pose in (*swings, rest)]
    legs = np.array([0, 1.9, 0.8, 0.8, 0.8, 1.9]) * random.uniform(0.9, 1.15, 6)
    return through(joints, legs.cumsum().tolist(), [rest, *poses], STEP)


def guide_through(motion: Motion) -> Iterator[Joints]:
    """What to send on `guide`, one every STEP."""
    for pose in motion.at(np.arange(0, motion.duration + STEP, STEP)):
        yield Joints(0, motion.joints, pose)
