"""The simulator's world: the robot with its servos, the room, and the objects on the table."""

import colorsys
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from linkbot.backends.sim.field import add_field
from linkbot.backends.sim.ware_models import add_ware
from linkbot.body.description import Robot
from linkbot.body.layout import Layout, Thing
from linkbot.body.skeleton import SURROUNDINGS, TABLE_THICKNESS, robot_spec
from linkbot.body.wares import ware_named
from linkbot.values.scene import SceneObject

TIME_STEP = 0.004

_GEOM = mujoco.mjtGeom
_DRAWN_ONLY = {"contype": 0, "conaffinity": 0}
_SOLID = {"contype": SURROUNDINGS, "conaffinity": 0}
_STEEL = [0.75, 0.76, 0.78, 1]
_BUTTON_TRAVEL = 0.014
_TEXTURE = 192  # pixels a side
_TABLE_FRICTION = 0.35


def stage_spec(robot: Robot, layout: Layout, objects: Sequence[SceneObject], painted: bool = True) -> Any:
    """A model that is never drawn need not be `painted` with markers, which takes OpenCV."""
    spec = robot_spec(robot, layout.table)
    spec.option.timestep = TIME_STEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for joint in robot.joints:
        servo = spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        gains = joint.servo or robot.servo
        servo.set_to_position(kp=gains.stiffness, kv=gains.damping)
        servo.forcerange = [-joint.effort, joint.effort]
    _add_room(spec, robot, layout)
    if not layout.thing.mass:
        for thing in objects:
            _add_bell(spec, thing, layout.thing)
        return spec
    # With MuJoCo's default friction, a block creeps out of a steady grip.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 3000
    spec.geom("table").friction[0] = _TABLE_FRICTION
    spec.geom("table").priority = 1
    if robot.on_field:
        add_field(spec, layout)
        return spec
    for thing in objects:
        if thing.size and (ware := ware_named(thing.name)):
            add_ware(spec, thing, ware, layout.thing.mass, painted)
            continue
        block = _add_block(spec, thing, layout.thing)
        if painted and thing.name in layout.markers:
            _paint(spec, block, thing.name, layout)
    return spec


def _add_room(spec: Any, robot: Robot, layout: Layout) -> None:
    table, world = layout.table, spec.worldbody
    size = table.height - robot.floor
    spec.stat.extent, spec.visual.map.znear, spec.visual.map.shadowclip = 1, 0.02, min(2 * size, 1.1)
    spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.42] * 3, [0.28] * 3
    spec.visual.headlight.specular = [0.05] * 3
    spec.visual.quality.numslices, spec.visual.quality.numstacks = 24, 12
    spec.visual.rgba.haze = [0.41, 0.47, 0.55, 1]
    spec.add_texture(
        name="sky",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_GRADIENT,
        rgb1=[0.62, 0.7, 0.8],
        rgb2=[0.2, 0.24, 0.3],
        width=64,
        height=64,
    )
    world.add_light(
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
        pos=[0.6, 0.4, 1.5],
        dir=[-0.4, -0.27, -1],
        diffuse=[0.45] * 3,
        specular=[0.25] * 3,
    )
    world.add_geom(
        type=_GEOM.mjGEOM_PLANE,
        pos=[0, 0, robot.floor],
        size=[0, 0, 1],
        rgba=[0.3, 0.33, 0.37, 1],
        **_DRAWN_ONLY,
    )
    spec.geom("table").rgba = [0.8, 0.76, 0.7, 1]
    for x in (table.near + 0.03, table.far - 0.03):
        for y in (0.03 - table.half_width, table.half_width - 0.03):
            ends = [x, y, robot.floor, x, y, table.height - TABLE_THICKNESS]
            world.add_geom(
                type=_GEOM.mjGEOM_CYLINDER, size=[0.035 * size, 0, 0], fromto=ends, rgba=_STEEL, **_DRAWN_ONLY
            )


def _paint_of(hue: float) -> list[float]:
    return [*colorsys.hsv_to_rgb(hue / 360, 0.88, 0.85), 1]


def _add_block(spec: Any, block: SceneObject, thing: Thing) -> Any:
    """A round block that stands free."""
    body = spec.worldbody.add_body(name=block.name, pos=block.position)
    body.add_freejoint()
    return body.add_geom(
        name=f"{block.name}#block",
        type=_GEOM.mjGEOM_CYLINDER,
        size=[thing.radius, thing.height / 2, 0],
        mass=thing.mass,
        rgba=_paint_of(block.hue) if block.colour else [1, 1, 1, 1],
        contype=SURROUNDINGS,
        conaffinity=SURROUNDINGS,
    )


def _paint(spec: Any, block: Any, name: str, layout: Layout) -> None:
    """The marker on top for the robot, and the name around the side for people."""
    from linkbot.vision.markers import marker_picture, name_picture

    top, side = marker_picture(name, layout, _TEXTURE), name_picture(name, _TEXTURE)
    faces = np.vstack(
        [np.rot90(side), np.rot90(side, -1), side[::-1, ::-1], side, top, np.full_like(top, 255)]
    )
    texture = spec.add_texture(
        name=name, type=mujoco.mjtTexture.mjTEXTURE_CUBE, width=_TEXTURE, height=len(faces), nchannel=3
    )
    texture.data = np.repeat(faces, 3).tobytes()
    spec.add_material(name=name, specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
    block.material = name


def _add_bell(spec: Any, bell: SceneObject, thing: Thing) -> None:
    """A desk bell fixed to the table: a coloured dome under a sprung button."""
    radius, top = thing.radius, thing.height / 2
    body = spec.worldbody.add_body(name=bell.name, pos=bell.position)
    body.add_geom(
        type=_GEOM.mjGEOM_CYLINDER,
        size=[radius * 1.08, 0.002, 0],
        pos=[0, 0, 0.002 - top],
        rgba=[0.12, 0.12, 0.13, 1],
        **_DRAWN_ONLY,
    )
    dome = [radius, radius, thing.height - _BUTTON_TRAVEL - 0.007]
    body.add_geom(
        name=f"{bell.name}#dome",
        type=_GEOM.mjGEOM_ELLIPSOID,
        size=dome,
        pos=[0, 0, 0.004 - top],
        rgba=_paint_of(bell.hue),
        **_SOLID,
    )
    button = body.add_body(pos=[0, 0, top], gravcomp=1)
    button.add_joint(
        type=mujoco.mjtJoint.mjJNT_SLIDE, range=[-_BUTTON_TRAVEL, 0], stiffness=40, damping=1, armature=0.02
    )
    button.add_geom(
        type=_GEOM.mjGEOM_CYLINDER, size=[0.002, 0.01, 0], pos=[0, 0, -0.012], rgba=_STEEL, **_DRAWN_ONLY
    )
    button.add_geom(
        name=f"{bell.name}#button",
        type=_GEOM.mjGEOM_CYLINDER,
        size=[0.01, 0.002, 0],
        pos=[0, 0, -0.002],
        rgba=_STEEL,
        **_SOLID,
    )
