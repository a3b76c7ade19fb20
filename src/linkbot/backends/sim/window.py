"""A window on the built-in simulator."""

import time
from typing import Any

import mujoco
import mujoco.viewer
import numpy as np

from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.sensing import Joints, JointTarget

_GHOST = (0.4, 0.7, 1.0, 0.3)
_DAMPING = 2e-3
_CLOSING = 0.3  # seconds that the viewer's own thread needs to let go of the window


def face_the_robot(camera: Any, robot: Robot, layout: Layout) -> None:
    """Aim a free camera from across the table, with head and objects in view."""
    if robot.on_field:  # from behind its throwing arm
        camera.lookat[:], camera.distance, camera.azimuth, camera.elevation = (0.6, 0, -0.1), 2.8, 35, -15
        return
    height = sum(joint.offset[2] for joint in _chain(robot, robot.camera.link)) + 2 * robot.camera.offset[0]
    table = layout.table
    camera.lookat[:] = [table.near, 0, (height + table.height) / 2 - 0.12 * (height - table.height)]
    camera.distance, camera.azimuth, camera.elevation = 2.0 * (height - table.height), 203, -14


def _chain(robot: Robot, link: str) -> list[Any]:
    joint = next((joint for joint in robot.joints if joint.name == link), None)
    return [joint, *_chain(robot, joint.follows)] if joint else []


class SimWindow(Part):
    """Closing the window leaves the robot running. Limp arms follow a double click and a Ctrl-right-drag."""

    writes = ("guide",)

    def __init__(self, send: Send, robot: Robot, layout: Layout) -> None:
        super().__init__(send)
        self._robot, self._layout = robot, layout
        self._viewer: Any = None
        self._limp = False
        self._imagined: JointTarget | None = None

    def on_arrangement(self, scene: str, now: float) -> None:
        if self._viewer and not self._viewer.is_running():
            return
        self.close(now)
        self._model = stage_spec(self._robot, self._layout, self._layout.arrange(scene)).compile()
        self._data, self._ghost = mujoco.MjData(self._model), mujoco.MjData(self._model)
        self._viewer = mujoco.viewer.launch_passive(
            self._model, self._data, show_left_ui=False, show_right_ui=False
        )
        with self._viewer.lock():
            face_the_robot(self._viewer.cam, self._robot, self._layout)

    def on_arm(self, arm: Event, now: float) -> None:
        self._limp = arm.kind == "limp"

    def on_imagined(self, imagined: JointTarget, now: float) -> None:
        self._imagined = imagined

    def on_world(self, world: Joints, now: float) -> None:
        if self._viewer and self._viewer.is_running() and len(world.angles) == self._model.nq:
            with self._viewer.lock():
                self._data.qpos[:] = world.angles
                mujoco.mj_fwdPosition(self._model, self._data)
                self._draw_ghost(self._viewer.user_scn, now)
                if self._limp and self._viewer.perturb.active:
                    self._drag(self._viewer.perturb, now)
            self._viewer.sync()

    def close(self, now: float) -> None:
        if self._viewer:
            self._viewer.close()
            time.sleep(_CLOSING)

    def _draw_ghost(self, scene: Any, now: float) -> None:
        """An imagined motion, as a see-through copy of the robot."""
        scene.ngeom, imagined = 0, self._imagined
        if imagined is None or now - imagined.stamp > imagined.motion.duration:
            return
        self._ghost.qpos[:] = self._data.qpos
        columns = self._robot.columns(imagined.motion.joints)
        self._ghost.qpos[columns] = imagined.motion.at(np.array([now - imagined.stamp]))[0]
        mujoco.mj_kinematics(self._model, self._ghost)
        moving = mujoco.mjtCatBit.mjCAT_DYNAMIC.value
        mujoco.mjv_addGeoms(self._model, self._ghost, self._viewer.opt, mujoco.MjvPerturb(), moving, scene)
        for geom in scene.geoms[: scene.ngeom]:
            displaced = np.abs(geom.pos - self._data.geom_xpos[geom.objid]).max() > 1e-3
            geom.matid, geom.rgba = -1, _GHOST if displaced else (0, 0, 0, 0)

    def _drag(self, mouse: Any, now: float) -> None:
        """One damped least-squares step that brings the picked point towards the mouse."""
        body = self._data.body(mouse.select)
        point = body.xpos + body.xmat.reshape(3, 3) @ mouse.localpos
        jacobian = np.zeros((3, self._model.nv))
        mujoco.mj_jac(self._model, self._data, jacobian, None, point, mouse.select)
        names = self._robot.arm_joints
        columns = self._robot.columns(names)
        arms = jacobian[:, columns]
        step = arms.T @ np.linalg.solve(arms @ arms.T + _DAMPING * np.eye(3), mouse.refselpos - point)
        self.send("guide", Joints(now, names, self._data.qpos[columns] + step / 2))
