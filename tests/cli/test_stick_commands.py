import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from bagging import NAO, START, header, joints, linkbot, message, write_bag

from linkbot.body.layout import load_layout
from linkbot.body.steering import Steering
from linkbot.evaluation.stick_user import made_take, push
from linkbot.motion.stick import training
from linkbot.storage.demonstrations import write_demonstrations
from linkbot.values.stick import FULL_WRENCH, PERIOD

STORED = Path(__file__).parents[1] / "stored" / "stick-1.safetensors"


def takes(seed, count):
    random, steering = np.random.default_rng(seed), Steering(NAO, load_layout("bells").table)
    motions = [(side, steering.raising(side), push(axis)) for side, axis in (("right", 1), ("left", 3))]
    return [made_take(*motion, random) for motion in motions * count]


def bag(folder, episodes, device):
    entries = []
    for step, row in enumerate(
        np.vstack([one.motion.poses[[*[0] * 40, *range(len(one.motion.times))]] for one in episodes])
    ):
        at = step * PERIOD
        if device == "pad":
            stick = message("sensor_msgs/Joy", header(START + at), np.float32(row[:6]), np.zeros(0, np.int32))
        else:
            parts = (
                message("geometry_msgs/Vector3", *part) for part in (row[:6] * FULL_WRENCH + 3).reshape(2, 3)
            )
            stick = message(
                "geometry_msgs/WrenchStamped", header(START + at), message("geometry_msgs/Wrench", *parts)
            )
        entries.append((at, "/joy" if device == "pad" else "/stick/wrench", stick))
        entries.append((at + 0.001, "/joint_states", joints(START + at, NAO.joint_names, row[6:])))
    return write_bag(folder, entries)


def test_a_force_stick_is_learned_from_a_bag_and_scored_on_other_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_STEPS", 12_000)
    monkeypatch.setattr(training, "train", partial(training.train, updates=250))
    model, report = tmp_path / "gestures.safetensors", tmp_path / "report.html"
    trained = linkbot(
        "train", bag(tmp_path / "bag", takes(1, 3), "force"), "--stick", "force", "--out", model
    )
    assert "RShoulderPitch, LShoulderPitch: 6 takes" in trained.output
    write_demonstrations(tmp_path / "new", takes(2, 2))
    scores = json.loads(linkbot("eval", model, tmp_path / "new", "--json", "--report", report).stdout)
    assert scores["rmse"] < 0.08  # arms that stayed at rest would score 0.25
    assert report.read_text().count("<img") == 2


def test_the_stored_model_follows_a_gamepad_in_a_bag(tmp_path):
    scores = json.loads(linkbot("eval", STORED, bag(tmp_path / "bag", takes(3, 1), "pad"), "--json").stdout)
    assert scores["takes"] == 2
    assert scores["worst_rmse"] < 0.08


@pytest.mark.parametrize(
    ("gain", "first", "cause"), [(0, 0, "stick hardly moved"), (5, 0, "beyond -1 to 1"), (1, 1, "stick.0")]
)
def test_takes_that_cannot_be_learned_are_named(tmp_path, gain, first, cause):
    take = takes(4, 1)[0]
    poses = take.motion.poses * ([gain] * 6 + [1] * len(NAO.joints))
    motion = replace(take.motion, joints=take.motion.joints[first:], poses=poses[:, first:])
    write_demonstrations(tmp_path, [replace(take, motion=motion)])
    result = linkbot("train", tmp_path, "--stick", "pad", "--out", tmp_path / "model")
    assert result.exit_code
    assert cause in result.output
    assert take.name in result.output
