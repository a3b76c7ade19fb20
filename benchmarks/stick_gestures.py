"""Lessons by a simulated user: how well single and overlapping gestures give their motions."""

import time

import numpy as np

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.body.steering import Steering
from linkbot.evaluation.stick_user import made_take, push
from linkbot.motion.stick.takes import take_of
from linkbot.motion.stick.training import overlap, train

# The gestures for raising the right hand and the left.
USERS = {
    "two axes": (push(1), push(3)),
    "one axis: a push and a shake": (push(1), push(1, shake=4)),
}
REPETITIONS, TRIALS = 10, 30


def takes(gestures, random, count, robot="nao"):
    body = load_robot(robot)
    steering = Steering(body, load_layout(body.scene).table)
    return [
        [made_take(f"raise {side}", motion, gesture, random) for _ in range(count)]
        for side, gesture in zip(("right", "left"), gestures, strict=True)
        for motion in [steering.raising(side)]
    ]


def lesson(gestures, seed):
    """Trains on single gestures, and scores on new ones. Heights are shares of the taught motion's."""
    random = np.random.default_rng(seed)
    shown = [take for side in takes(gestures, random, REPETITIONS) for take in side]
    began = time.process_time()
    model = train(shown, seed)
    seconds = time.process_time() - began
    unseen = [
        [(take.axes, take.poses - take.poses[0]) for take in map(take_of, side)]
        for side in takes(gestures, random, TRIALS)
    ]
    shoulders = [model.joints.index(name) for name in ("RShoulderPitch", "LShoulderPitch")]
    full = np.abs(unseen[0][0][1][:, shoulders[0]]).max()

    def play(clips):
        driven = [(model.respond(axes), wanted) for axes, wanted in clips]
        heights = np.array([-poses[:, shoulders].min(axis=0) / full for poses, _ in driven])
        return heights, np.concatenate([(poses - wanted)[:, shoulders] for poses, wanted in driven])

    (right, right_errors), (left, left_errors) = map(play, unseen)
    both, errors = play(
        [overlap(*pair[:: random.choice([1, -1])], random.integers(40)) for pair in zip(*unseen, strict=True)]
    )
    return {
        "seconds": seconds,
        "alone_rmse": np.sqrt(np.mean(np.concatenate([right_errors[:, 0], left_errors[:, 1]]) ** 2)),
        "idle_height": max(right[:, 1].max(), left[:, 0].max()),
        "both_rmse": np.sqrt(np.mean(errors**2)),
        "both_right": int((np.abs(both - 1).max(axis=1) <= 0.2).sum()),
    }
