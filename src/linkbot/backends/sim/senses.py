"""The built-in simulator's force sensors and depth camera, with the noise that real ones have."""

from typing import Any

import mujoco
import numpy as np

from linkbot.body.description import Robot
from linkbot.values.sensing import Depth, Wrench

_FORCE_NOISE, _TORQUE_NOISE = 0.05, 0.002  # newtons, newton metres
_DEPTH_NOISE = 0.005  # metres at a distance of one metre; a stereo camera's grows with the square
_DEPTH_RANGE = 4.0  # metres
_DEPTH_STRIDE = 2  # pixels of the picture for each of the depth image


def add_force_sensors(spec: Any, robot: Robot) -> None:
    """One in the wrist of each hand that has a gripper. It feels the hand's own weight and inertia too."""
    for side in robot.grippers:
        site = spec.body(robot.arms[side].joints[-1]).add_site(name=f"{side}_wrist", group=4)
        for kind in (mujoco.mjtSensor.mjSENS_FORCE, mujoco.mjtSensor.mjSENS_TORQUE):
            spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site.name)


def wrenches(data: Any, now: float, random: np.random.Generator) -> list[Wrench]:
    """In the order of the robot's grippers. MuJoCo gives what the arm does to the hand: the opposite."""
    readings = random.normal(-data.sensordata.reshape(-1, 2, 3), [[_FORCE_NOISE], [_TORQUE_NOISE]])
    return [Wrench(now, force, torque) for force, torque in readings]


def measured_depth(stamp: float, metres: np.ndarray, random: np.random.Generator) -> Depth:
    """What a depth camera makes of the true distances."""
    metres = metres[::_DEPTH_STRIDE, ::_DEPTH_STRIDE]
    noisy = metres + _DEPTH_NOISE * metres**2 * random.standard_normal(metres.shape, np.float32)
    return Depth(stamp, np.where(metres < _DEPTH_RANGE, noisy, 0).astype(np.float32))
