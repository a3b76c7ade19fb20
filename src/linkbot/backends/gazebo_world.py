"""Translates the built-in simulator's world into SDF, so that Gazebo has no model of its own to keep."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np

from linkbot.backends.sim.stage import TIME_STEP, stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skeleton import CAMERA, part_name
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject

CAMERA_RATE = 5

_GEOM = mujoco.mjtGeom
_GAMMA = 2.2  # Gazebo takes colours as linear light
_MARKER_CELLS = 6
_INK = 0.0001  # metres between a marker's layers
# MuJoCo's cameras look along -z with y up, and Gazebo's along x with z up.
_CAMERA_TURN = np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]])


def world_sdf(robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> str:
    """SDF cannot state where a joint starts, so each of the robot's has its zero at the rest pose."""
    stage = _Stage(robot, layout, objects)
    sdf = Element("sdf", version="1.9")
    world = SubElement(sdf, "world", name="linkbot")
    _add_settings(world)
    stage.add_model(world, "room", 0)
    _add_servos(stage.add_model(world, robot.name, stage.model.body("base").id), stage)
    for thing in objects:
        model = stage.add_model(world, thing.name, stage.model.body(thing.name).id)
        if thing.name in layout.markers:
            _add_marker(model.findall("link")[0], thing.name, layout)
    indent(sdf)
    return tostring(sdf, encoding="unicode")


class _Stage:
    """The compiled MuJoCo world at rest. Each of its trees of bodies becomes a model."""

    def __init__(self, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        self.robot = robot
        self.model = stage_spec(robot, layout, objects, painted=False).compile()
        self.data = mujoco.MjData(self.model)
        self.data.qpos[: self.model.nu] = robot.rest_pose
        mujoco.mj_forward(self.model, self.data)

    def add_model(self, world: Element, name: str, root: int) -> Element:
        origin = self.data.xpos[root]
        model = _add(world, "model", name=name, pose=_pose(origin), static=root == 0)
        for body in np.flatnonzero(self.model.body_rootid == root).tolist():
            pose = _pose(self.data.xpos[body] - origin, self.data.xmat[body])
            self._fill_link(_add(model, "link", name=self._link_name(body), pose=pose), body)
            if body:
                self._add_joint(model, body)
        return model

    def force_limit(self, joint: int) -> float:
        """Gazebo applies a servo's damping outside its limit of force, so the limit leaves room for it."""
        damping = -self.model.actuator_biasprm[joint, 2]
        return float(self.robot.joints[joint].effort + damping * self.robot.limits.speed)

    def _link_name(self, body: int) -> str:
        return "room" if body == 0 else f"{self.model.body(body).name or 'button'}_link"

    def _fill_link(self, link: Element, number: int) -> None:
        body = self.model.body(number)
        _fill(link, gravity=not self.model.body_gravcomp[number])
        # SDF has no rotor inertia. Without it, light links shake at every contact.
        rotor = self.model.dof_armature[body.dofadr[0]] if body.dofnum[0] else 0
        sliding = body.jntnum[0] and self.model.jnt_type[body.jntadr[0]] == mujoco.mjtJoint.mjJNT_SLIDE
        if number:
            inertia = dict(zip(("ixx", "iyy", "izz"), body.inertia + rotor, strict=True))
            turn = np.empty(9)
            mujoco.mju_quat2Mat(turn, body.iquat)
            _add(
                link,
                "inertial",
                pose=_pose(body.ipos, turn),
                mass=body.mass + rotor * sliding,
                inertia=inertia,
            )
        solids = []
        for geom in np.flatnonzero(self.model.geom_bodyid == number).tolist():
            name = f"{part_name(self.model, geom)}#{geom}"
            pose = self._within(number, self.data.geom_xpos[geom], self.data.geom_xmat[geom])
            shape = _geometry(self.model.geom_type[geom], self.model.geom_size[geom])
            _add_visual(link, f"look{geom}", pose, shape, self.model.geom_rgba[geom, :3])
            if self.model.geom_contype[geom]:
                friction = dict.fromkeys(("mu", "mu2"), self.model.geom_friction[geom, 0])
                surface = {"friction": {"ode": friction}}
                _add(link, "collision", name=name, pose=pose, geometry=shape, surface=surface)
                solids.append(name)
        # A sensor on an object would report the table at every step.
        if solids and body.rootid == self.model.body("base").id:
            contact = _add(_add(link, "sensor", name="skin", type="contact"), "contact", topic="/contacts")
            for name in solids:
                _fill(contact, collision=name)
        if self.model.camera(CAMERA).bodyid == number:
            self._add_camera(link, number)

    def _add_camera(self, link: Element, body: int) -> None:
        seen, camera = self.data.camera(CAMERA), self.robot.camera
        pose = self._within(body, seen.xpos, seen.xmat.reshape(3, 3) @ _CAMERA_TURN)
        sensor = _add(link, "sensor", name=CAMERA, type="camera", pose=pose, topic="/camera")
        image = {"width": camera.size[0], "height": camera.size[1], "format": "R8G8B8", "anti_aliasing": 0}
        lens = {"horizontal_fov": camera.horizontal_view, "image": image, "clip": {"near": 0.02, "far": 10}}
        _fill(sensor, update_rate=CAMERA_RATE, always_on=True, camera=lens)

    def _add_joint(self, model: Element, body: int) -> None:
        child, parent = self._link_name(body), self.model.body_parentid[body]
        if not self.model.body_jntnum[body]:
            _add(model, "joint", name="fixture", type="fixed", parent="world", child=child)
            return
        joint = self.model.joint(self.model.body_jntadr[body])
        if joint.type == mujoco.mjtJoint.mjJNT_FREE:
            return
        lower, upper = joint.range - self.data.qpos[joint.qposadr[0]]
        limit = {"lower": lower, "upper": upper}
        dynamics = {"damping": joint.damping, "spring_stiffness": joint.stiffness}
        if joint.id < self.model.nu:
            # The physics engine integrates damping implicitly, which keeps stiff servos stable.
            dynamics["damping"] = -self.model.actuator_biasprm[joint.id, 2]
        _add(
            model,
            "joint",
            name=joint.name or "spring",
            type="revolute" if joint.type == mujoco.mjtJoint.mjJNT_HINGE else "prismatic",
            parent=self._link_name(parent),
            child=child,
            axis={"xyz": joint.axis, "limit": limit, "dynamics": dynamics},
        )

    def _within(self, body: int, position: Floats, turn: Floats) -> list[float]:
        back = self.data.xmat[body].reshape(3, 3).T
        return _pose(back @ (position - self.data.xpos[body]), back @ turn.reshape(3, 3))


def _add_settings(world: Element) -> None:
    physics = _add(world, "physics", name="physics", type="dart", max_step_size=TIME_STEP, real_time_factor=1)
    _fill(physics, dart={"collision_detector": "bullet"})
    for system in ("Physics", "UserCommands", "SceneBroadcaster", "Contact"):
        _add_system(world, system)
    _add_system(world, "Sensors", render_engine="ogre2")
    _fill(
        world, scene={"ambient": [0.7] * 3, "background": [0.41, 0.47, 0.55], "shadows": False, "grid": False}
    )
    light = {"direction": [-0.4, -0.27, -1], "diffuse": [0.5] * 3, "specular": [0] * 3, "cast_shadows": False}
    _fill(_add(world, "light", name="sun", type="directional"), **light)


def _add_servos(model: Element, stage: _Stage) -> None:
    for number, name in enumerate(stage.robot.joint_names):
        limit = stage.force_limit(number)
        gains = {"p_gain": stage.model.actuator_gainprm[number, 0], "i_gain": 0, "d_gain": 0}
        limits = {"cmd_min": -limit, "cmd_max": limit}
        _add_system(
            model, "JointPositionController", joint_name=name, topic=f"/servo/{name}", **gains, **limits
        )
    _add_system(model, "JointStatePublisher", topic="/joints")


def _add_marker(link: Element, name: str, layout: Layout) -> None:
    """As tiles, since a texture would need a file and is still loading in the first images."""
    from linkbot.vision.markers import marker_picture

    thing, pixels = layout.thing, 200
    picture, cell = marker_picture(name, layout, pixels), thing.marker_size / _MARKER_CELLS
    middles = (np.arange(_MARKER_CELLS) - (_MARKER_CELLS - 1) / 2) * cell
    spots = np.rint((middles / thing.radius + 1) / 2 * pixels).astype(int)
    ground = {"box": {"size": [thing.marker_size, thing.marker_size, 2 * _INK]}}
    _add_visual(link, "marker", _pose([0, 0, thing.height / 2]), ground, np.zeros(3))
    for row, column in np.argwhere(picture[np.ix_(spots, spots)]):
        pose = _pose([middles[column], -middles[row], thing.height / 2])
        _add_visual(link, f"tile{row}{column}", pose, {"box": {"size": [cell, cell, 4 * _INK]}}, np.ones(3))


def _geometry(kind: int, size: Floats) -> dict[str, Any]:
    rod = {"radius": size[0], "length": 2 * size[1]}
    return {
        _GEOM.mjGEOM_PLANE: {"plane": {"normal": [0, 0, 1], "size": [10, 10]}},
        _GEOM.mjGEOM_SPHERE: {"sphere": {"radius": size[0]}},
        _GEOM.mjGEOM_CAPSULE: {"capsule": rod},
        _GEOM.mjGEOM_CYLINDER: {"cylinder": rod},
        _GEOM.mjGEOM_ELLIPSOID: {"ellipsoid": {"radii": size}},
        _GEOM.mjGEOM_BOX: {"box": {"size": 2 * size}},
    }[_GEOM(kind)]


def _add_visual(link: Element, name: str, pose: list[float], shape: dict[str, Any], colour: Floats) -> None:
    paint = dict.fromkeys(("ambient", "diffuse"), (*colour**_GAMMA, 1))
    _add(link, "visual", name=name, pose=pose, geometry=shape, material=paint, cast_shadows=False)


def _add_system(parent: Element, name: str, **settings: Any) -> None:
    file = "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in name)
    _fill(
        SubElement(parent, "plugin", name=f"gz::sim::systems::{name}", filename=f"gz-sim{file}-system"),
        **settings,
    )


def _pose(position: Any, turn: Floats | None = None) -> list[float]:
    """A position and a quaternion, whose w comes last."""
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, np.eye(3).ravel() if turn is None else turn.ravel())
    return [*position, *np.roll(quaternion, -1)]


def _add(parent: Element, tag: str, /, name: str = "", type: str = "", **children: Any) -> Element:
    element = SubElement(parent, tag, {key: text for key, text in (("name", name), ("type", type)) if text})
    _fill(element, **children)
    return element


def _fill(element: Element, **children: Any) -> None:
    for tag, value in children.items():
        child = SubElement(element, tag, {"rotation_format": "quat_xyzw"} if tag == "pose" else {})
        if isinstance(value, dict):
            _fill(child, **value)
        else:
            child.text = value if isinstance(value, str) else " ".join(f"{x:.9g}" for x in np.ravel(value))
