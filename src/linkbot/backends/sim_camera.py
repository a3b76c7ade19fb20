"""Draws the built-in simulator through the robot's camera, away from the bridge's process."""

import atexit
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from linkbot.backends.stage import stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skeleton import CAMERA
from linkbot.values.errors import LinkbotError
from linkbot.values.part import Part, Send
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints, Picture


class Drawing:
    """A copy of the simulated world that is posed and drawn, but never stepped."""

    def __init__(self, spec: Any, size: tuple[int, int], fine: bool = False) -> None:
        spec.visual.global_.offwidth, spec.visual.global_.offheight = size
        # Without a graphics card, shadows and smoothed edges cost several times the rest.
        spec.visual.quality.offsamples, spec.visual.quality.shadowsize = (4, 2048) if fine else (0, 0)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        try:
            self._renderer = mujoco.Renderer(self.model, height=size[1], width=size[0])
        except (AttributeError, ImportError, RuntimeError, mujoco.FatalError) as error:
            raise LinkbotError(
                "The simulator cannot draw without OpenGL; "
                "install it with `sudo apt install libegl1 libgl1-mesa-dri`."
            ) from error
        # A renderer that outlives OpenGL would bury the program's last message under a traceback.
        atexit.register(self._renderer.close)

    def pose(self, state: np.ndarray) -> None:
        self.data.qpos[:] = state
        mujoco.mj_fwdPosition(self.model, self.data)

    def draw(self, camera: Any = CAMERA) -> np.ndarray:
        self._renderer.update_scene(self.data, camera)
        self._renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SKYBOX] = camera != CAMERA  # it looks down
        pixels: np.ndarray = self._renderer.render()
        return pixels

    def close(self) -> None:
        atexit.unregister(self._renderer.close)
        self._renderer.close()


class SimCamera(Part):
    writes = ("image",)
    period = 0.2

    def __init__(self, send: Send, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        super().__init__(send)
        self.drawing = Drawing(stage_spec(robot, layout, objects), robot.camera.size)
        self._world: Joints | None = None
        self._pixels: np.ndarray | None = None

    def on_world(self, world: Joints, now: float) -> None:
        self._world = world

    def tick(self, now: float) -> None:
        world, self._world = self._world, None
        if world is None:
            return
        if self._pixels is None or np.abs(world.angles - self.drawing.data.qpos).max() > 1e-4:
            self.drawing.pose(world.angles)
            self._pixels = self.drawing.draw()
        self.send("image", Picture(world.stamp, self._pixels))

    def close(self, now: float) -> None:
        self.drawing.close()
