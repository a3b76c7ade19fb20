"""The MuJoCo model of a robot at its table: the base of kinematics, the guard and the simulator."""

import math
from collections.abc import Iterator
from typing import Any

import msgspec
import mujoco
import numpy as np

from linkbot.body.description import Robot, Shape
from linkbot.body.layout import Table

# The bit of everything solid that is not the robot. Each of the robot's parts has a higher one.
SURROUNDINGS = 1
TABLE_THICKNESS = 0.016
CAMERA = "camera"

# Limbs are hollow plastic with motors inside; this gives NAO's arm about its true half kilogram.
_DENSITY = 1200


def robot_spec(robot: Robot, table: Table) -> Any:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.compiler.boundmass = 0.01
    spec.compiler.boundinertia = 1e-6
    links = {"base": spec.worldbody.add_body(name="base")}
    for joint in robot.joints:
        links[joint.name] = links[joint.follows].add_body(name=joint.name, pos=joint.offset, gravcomp=1)
        inertia = (joint.servo or robot.servo).inertia
        links[joint.name].add_joint(name=joint.name, axis=joint.axis, range=joint.range, armature=inertia)
    for side, arm in robot.arms.items():
        links[arm.joints[-1]].add_site(name=f"{side}_hand", pos=arm.hand, group=4)
    _add_shapes(robot, links)
    _add_camera(robot, links[robot.camera.link])
    spec.worldbody.add_geom(
        name="table",
        type=mujoco.mjtGeom.mjGEOM_BOX,
        pos=[(table.near + table.far) / 2, 0, table.height - TABLE_THICKNESS / 2],
        size=[(table.far - table.near) / 2, table.half_width, TABLE_THICKNESS / 2],
        contype=SURROUNDINGS,
        conaffinity=SURROUNDINGS,
    )
    return spec


def part_name(model: Any, geom: int) -> str:
    """The part of the robot, or the thing around it, that a geom belongs to."""
    return str(model.geom(geom).name).partition("#")[0]


def _add_shapes(robot: Robot, links: dict[str, Any]) -> None:
    shapes = list(_with_mirror_images(robot.shapes))
    parts = dict.fromkeys(shape.part for shape in shapes if shape.part)
    bits = {part: SURROUNDINGS << rank for rank, part in enumerate(parts, 1)}
    for number, shape in enumerate(shapes):
        avoids = SURROUNDINGS + sum(bits[other] for other in robot.apart.get(shape.part, ()))
        place = {"fromto": [*shape.at, *shape.to]} if shape.to else {"pos": shape.at}
        links[shape.link].add_geom(
            name=f"{shape.part}#{number}",
            type=getattr(mujoco.mjtGeom, f"mjGEOM_{shape.type.upper()}"),
            size=[*shape.size, 0, 0][:3],
            rgba=[*robot.colours[shape.colour], 1],
            density=_DENSITY if shape.part else 0,
            contype=bits.get(shape.part, 0),
            conaffinity=avoids if shape.part else 0,
            **place,
        )


def _with_mirror_images(shapes: tuple[Shape, ...]) -> Iterator[Shape]:
    for shape in shapes:
        yield shape
        if shape.mirror:
            yield msgspec.structs.replace(
                shape,
                link=shape.mirror,
                part=shape.part.replace("left", "right"),
                at=(shape.at[0], -shape.at[1], shape.at[2]),
                to=shape.to and (shape.to[0], -shape.to[1], shape.to[2]),
            )


def _add_camera(robot: Robot, link: Any) -> None:
    camera = robot.camera
    width, height = camera.size
    turn, right, up = np.zeros(4), np.zeros(3), np.zeros(3)
    mujoco.mju_euler2Quat(turn, [camera.pitch, camera.yaw, camera.roll], "yzx")
    mujoco.mju_rotVecQuat(right, [0, -1, 0], turn)
    mujoco.mju_rotVecQuat(up, [0, 0, 1], turn)
    link.add_camera(
        name=CAMERA,
        pos=camera.offset,
        xyaxes=np.concatenate([right, up]),
        fovy=math.degrees(2 * math.atan(height / 2 / camera.focal_length(width))),
    )
