"""A scripted teacher's throws and turns for the field: the paper's reference controller."""

import numpy as np

from linkbot.body.description import load_robot
from linkbot.body.field import FIELD_ROBOT, FINGERS
from linkbot.values.episode import Floats, Motion

JOINTS = ("torso_yaw", "r_shoulder_pitch", "r_elbow", *FINGERS)
TURNS = {"left": -0.5, "right": 0.5}  # of the torso, whose axis points down

_RATE = 100  # rows a second
_WIND_UP, _RETURN = 0.6, 0.8  # seconds, whatever the speed
_BACK, _FORWARD = 0.05, -1.5  # the shoulder's angle at each end of the swing
_BEND = 0.5  # of the elbow, during the swing
_OPEN = -0.7
_LETTING_GO = (0.45, 0.85)  # the part of the swing's time in which the hand opens
_TURNING, _STAYING = 0.7, 0.3  # seconds


def throw(speed: float, side: str = "") -> Motion:
    """An underarm throw while it turns to `side`. `speed` is the shoulder's highest, in radians a second."""
    swing = np.pi / 2 * (_BACK - _FORWARD) / speed
    times = _times(_WIND_UP + swing + _RETURN)
    wound, thrown = _eased(times, 0, _WIND_UP), _eased(times, _WIND_UP, swing)
    back = _eased(times, _WIND_UP + swing, _RETURN)
    opened = _eased(times, _WIND_UP + _LETTING_GO[0] * swing, np.ptp(_LETTING_GO) * swing)
    poses = _turned(side, times)
    shoulder = poses[0, 1]
    poses[:, 1] += wound * (_BACK - shoulder) + thrown * (_FORWARD - _BACK) + back * (shoulder - _FORWARD)
    poses[:, 2] += (thrown - back) * _BEND
    poses[:, 3:] += (opened - back)[:, None] * (_OPEN - poses[0, 3:])
    return Motion(JOINTS, times, poses)


def turn(side: str) -> Motion:
    """The torso turns, and stays."""
    times = _times(_TURNING + _STAYING)
    return Motion(JOINTS, times, _turned(side, times))


def _turned(side: str, times: Floats) -> Floats:
    robot = load_robot(FIELD_ROBOT)
    poses = np.tile(robot.rest_pose[robot.columns(JOINTS)], (len(times), 1))
    poses[:, 0] += TURNS.get(side, 0) * _eased(times, 0, _TURNING)
    return poses


def _times(duration: float) -> Floats:
    return np.arange(int(duration * _RATE) + 2) / _RATE


def _eased(times: Floats, start: float, duration: float) -> Floats:
    return (1 - np.cos(np.pi * np.clip((times - start) / duration, 0, 1))) / 2
