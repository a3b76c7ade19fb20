"""Finds how the real camera sits, from points whose places are known, and where the head should look."""

import itertools
import math

import numpy as np
from msgspec.structs import replace
from scipy.optimize import least_squares

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout, Table
from linkbot.calibration.remote import head_joints
from linkbot.values.episode import Floats
from linkbot.vision.view import View

# How far a camera is usually off its description: pitch, yaw and roll in radians, the logarithm of its
# focal length, and its position in metres. An error of one pixel weighs as much as each of these.
_USUAL = np.array([0.05, 0.05, 0.05, 0.07, 0.008, 0.008, 0.008])
_UNLIKELY = 3.0  # times the usual
_LARGEST_TURN = 0.4  # radians; within it, NAO's chin keeps clear of its shoulders
_RIM = np.array([(math.cos(angle), math.sin(angle), 0) for angle in np.arange(12) * math.tau / 12])


def fit_camera(
    robot: Robot, table: Table, pose: Floats, shape: tuple[int, int], points: Floats, pixels: Floats
) -> tuple[Robot, float] | None:
    """The robot whose camera shows the points at these pixels, and the RMS error left, in pixels.

    None if no likely camera does. Two points fix its turn and focal length; more also fix its position.
    """
    count = 4 if len(points) == 2 else 7

    def changed(amounts: Floats) -> Robot:
        pitch, yaw, roll, zoom, *shift = (np.pad(amounts, (0, 7 - count)) * _USUAL).tolist()
        old = robot.camera
        camera = replace(
            old,
            pitch=old.pitch + pitch,
            yaw=old.yaw + yaw,
            roll=old.roll + roll,
            horizontal_view=2 * math.atan(math.tan(old.horizontal_view / 2) / math.exp(zoom)),
            offset=tuple(np.add(old.offset, shift).tolist()),
        )
        return replace(robot, camera=camera)

    def errors(amounts: Floats) -> Floats:
        view = View(Kinematics(changed(amounts), table), pose, shape)
        return np.concatenate([(view.pixels(points) - pixels).ravel(), amounts])

    fit = least_squares(errors, np.zeros(count), method="lm", xtol=1e-3, ftol=1e-4)
    if np.abs(fit.x).max() > _UNLIKELY:
        return None
    return changed(fit.x), math.sqrt(np.sum(fit.fun[:-count] ** 2) / len(points))


def aim_head(robot: Robot, layout: Layout) -> dict[str, float]:
    """The head's angles that leave the most room between the things on the places and the image's edge."""
    kinematics, names, pose = Kinematics(robot, layout.table), head_joints(robot), robot.rest_pose
    columns, camera = robot.columns(names), robot.camera
    rims = np.concatenate([layout.centre(place) + layout.thing.radius * _RIM for place in layout.places])
    edges = np.array(camera.size) / 2 / camera.focal_length(camera.size[0])

    def room(angles: tuple[float, ...]) -> float:
        pose[columns] = angles
        origin, axes = kinematics.camera(pose)
        seen = (rims - origin) @ axes
        return float((edges - np.abs(seen[:, :2]) / np.maximum(seen[:, 2:], 1e-3)).min())

    angles = np.linspace(-_LARGEST_TURN, _LARGEST_TURN, 41).round(2).tolist()
    return dict(zip(names, max(itertools.product(angles, repeat=len(names)), key=room), strict=True))
