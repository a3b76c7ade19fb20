"""Checks a path against the table, the robot itself, the objects, and what the hands carry."""

import math
from collections.abc import Collection, Sequence

import msgspec
import mujoco
import numpy as np

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout
from linkbot.body.paths import evenly
from linkbot.body.skeleton import SURROUNDINGS, robot_spec
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.scene import SceneObject, kind_of

_MOST_OBJECTS = 24
_FAR_AWAY = (0, 0, -100)
_SPACING = 0.03  # radians between the poses that are checked
# Plans keep more than the guard's clearance, so that no pose between those checked can trip the guard.
_ROOM = 1.3
_SLACK = 0.001  # metres by which a gap that is too small from the start may shrink
_LOAD = "load"
_LARGEST = (0.3, 0.3, 0)  # radius and half height; MuJoCo keeps the bounds that a solid was compiled with
_SIZE_ERROR = 0.005  # metres by which vision may underrate the height of a thing that it measured


class Obstacles:
    """Every object counts as the upright cylinder that encloses it."""

    def __init__(self, robot: Robot, layout: Layout) -> None:
        self._layout, thing = layout, layout.thing
        spec = robot_spec(robot, layout.table)
        solid = {"type": mujoco.mjtGeom.mjGEOM_CYLINDER, "size": [thing.radius, thing.height / 2, 0]}
        for number in range(_MOST_OBJECTS):
            body = spec.worldbody.add_body(mocap=True)
            body.add_geom(name=str(number), contype=SURROUNDINGS, conaffinity=0, **solid | {"size": _LARGEST})
        for side, gripper in robot.grippers.items():
            ends = np.add(gripper.centre, np.outer([-thing.height / 2, thing.height / 2], gripper.down))
            spec.body(robot.arms[side].joints[-1]).add_geom(
                name=f"{_LOAD}#{side}", fromto=ends.ravel(), contype=0, conaffinity=SURROUNDINGS, **solid
            )
        limits = msgspec.structs.replace(robot.limits, clearance=_ROOM * robot.limits.clearance)
        self._kinematics = Kinematics(msgspec.structs.replace(robot, limits=limits), layout.table, spec)
        self._solids = [self._kinematics.model.geom(str(number)).id for number in range(_MOST_OBJECTS)]

    def check(
        self, poses: Floats, objects: Sequence[SceneObject], full: Collection[str], low: bool = False
    ) -> None:
        """Refuse a path that comes too near. The `full` hands carry an object, on the table if `low`."""
        if len(objects) > _MOST_OBJECTS:
            raise RefusalError("There are too many things on the table.")
        kinematics = self._kinematics
        kinematics.data.mocap_pos[:] = _FAR_AWAY
        kinematics.data.mocap_pos[: len(objects)] = np.reshape([thing.position for thing in objects], (-1, 3))
        for solid, thing in zip(self._solids, objects, strict=False):
            radius, height = size_of(thing, self._layout)
            half = height / 2 + _SIZE_ERROR * bool(thing.size)
            kinematics.model.geom_size[solid, :2] = radius, half
            kinematics.model.geom_rbound[solid] = math.hypot(radius, half)
        for side in kinematics.robot.grippers:
            kinematics.model.geom(f"{_LOAD}#{side}").conaffinity = SURROUNDINGS * (side in full)
        floors = {pair: gap - _SLACK for pair, gap in kinematics.intrusions(poses[0]).items()}
        if low:
            floors[_LOAD, "table"] = -np.inf
        for pose in evenly(poses, _SPACING)[1:]:
            for pair, gap in kinematics.intrusions(pose).items():
                if gap < floors.get(pair, np.inf):
                    if pair[0].isdigit():
                        raise RefusalError(
                            f"The {spoken(objects[int(pair[0])].name, self._layout)} is in the way."
                        )
                    raise RefusalError("I have no room to do that.")


def size_of(thing: SceneObject, layout: Layout) -> tuple[float, float]:
    """Its radius and height."""
    return thing.size or (layout.thing.radius, layout.thing.height)


def spoken(name: str, layout: Layout) -> str:
    """How the robot calls an object: "guitar", and "red block" for `red` or `red_left`."""
    word = kind_of(name)
    return f"{word} {layout.thing.noun}" if word in layout.colours else word
