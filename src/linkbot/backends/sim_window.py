"""A window on the built-in simulator."""

from collections.abc import Sequence
from typing import Any

import mujoco
import mujoco.viewer

from linkbot.backends.stage import stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.values.part import Part, Send
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints


def face_the_robot(camera: Any, robot: Robot, layout: Layout) -> None:
    """Aim a free camera from across the table, with head and objects in view."""
    height = sum(joint.offset[2] for joint in _chain(robot, robot.camera.link)) + 2 * robot.camera.offset[0]
    table = layout.table
    camera.lookat[:] = [table.near, 0, (height + table.height) / 2 - 0.02]
    camera.distance, camera.azimuth, camera.elevation = 1.9 * (height - table.height), 203, -14


def _chain(robot: Robot, link: str) -> list[Any]:
    joint = next((joint for joint in robot.joints if joint.name == link), None)
    return [joint, *_chain(robot, joint.follows)] if joint else []


class SimWindow(Part):
    """Closing the window leaves the robot running."""

    def __init__(self, send: Send, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        super().__init__(send)
        self._model = stage_spec(robot, layout, objects).compile()
        self._data = mujoco.MjData(self._model)
        self._viewer = mujoco.viewer.launch_passive(
            self._model, self._data, show_left_ui=False, show_right_ui=False
        )
        with self._viewer.lock():
            face_the_robot(self._viewer.cam, robot, layout)

    def on_world(self, world: Joints, now: float) -> None:
        if self._viewer.is_running():
            with self._viewer.lock():
                self._data.qpos[:] = world.angles
                mujoco.mj_fwdPosition(self._model, self._data)
            self._viewer.sync()

    def close(self, now: float) -> None:
        self._viewer.close()
