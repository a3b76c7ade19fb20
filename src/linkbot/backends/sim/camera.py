"""Draws the built-in simulator through the robot's camera, away from the bridge's process."""

import atexit
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from linkbot.backends.sim.senses import measured_depth
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skeleton import CAMERA
from linkbot.values.errors import LinkbotError
from linkbot.values.part import Part, Send
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints, Picture


class Drawing:
    """A copy of the simulated world that is posed and drawn, but never stepped."""

    def __init__(self, spec: Any, size: tuple[int, int], fine: bool = False, shadows: bool = False) -> None:
        spec.visual.global_.offwidth, spec.visual.global_.offheight = size
        # Without a graphics card, shadows and smoothed edges cost several times the rest.
        spec.visual.quality.offsamples, spec.visual.quality.shadowsize = (
            (4, 2048) if fine else (0, 1024 * shadows)
        )
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        try:
            # EGL draws with or without a display. Only a process that draws loads it.
            from mujoco.egl import GLContext

            self._opengl = GLContext(*size)
            self._opengl.make_current()
            self._context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_100)
        except (AttributeError, ImportError, RuntimeError, mujoco.FatalError) as error:
            raise LinkbotError(
                "The simulator cannot draw without OpenGL; "
                "install it with `sudo apt install libegl1 libgl1-mesa-dri`."
            ) from error
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene = mujoco.MjvScene(self.model, self.model.ngeom + self.model.nsite + 10)
        self._frame = mujoco.MjrRect(0, 0, *size)
        self._own_camera = mujoco.MjvCamera()
        self._own_camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
        self._own_camera.fixedcamid = self.model.camera(CAMERA).id
        self._open = True
        # A context that outlives OpenGL would bury the program's last message under a traceback.
        atexit.register(self.close)

    def pose(self, state: np.ndarray) -> None:
        self.data.qpos[:] = state
        mujoco.mj_fwdPosition(self.model, self.data)

    def draw(self, camera: Any = None) -> np.ndarray:
        """Through a free camera, or else the robot's own."""
        view, everything = camera or self._own_camera, mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self.model, self.data, mujoco.MjvOption(), None, view, everything, self._scene)
        self._scene.flags[mujoco.mjtRndFlag.mjRND_SKYBOX] = camera is not None  # the robot looks down
        pixels = np.empty((self._frame.height, self._frame.width, 3), np.uint8)
        self._opengl.make_current()
        mujoco.mjr_render(self._frame, self._scene, self._context)
        mujoco.mjr_readPixels(pixels, None, self._frame, self._context)
        return pixels[::-1].copy()

    def distances(self) -> np.ndarray:
        """Metres along the optical axis, for each pixel of what was last drawn."""
        buffer = np.empty((self._frame.height, self._frame.width), np.float32)
        self._opengl.make_current()
        mujoco.mjr_readPixels(None, buffer, self._frame, self._context)
        near, far = self.model.stat.extent * np.array([self.model.vis.map.znear, self.model.vis.map.zfar])
        metres: np.ndarray = float(near) / (1 - buffer[::-1] * float(1 - near / far))
        return metres

    def close(self) -> None:
        if self._open:
            self._open = False
            atexit.unregister(self.close)
            self._opengl.make_current()
            self._context.free()
            self._opengl.free()


class SimCamera(Part):
    writes: tuple[str, ...] = ("image",)
    period = 0.2

    def __init__(self, send: Send, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        super().__init__(send)
        self._robot, self._layout, self._objects = robot, layout, tuple(objects)
        self.drawing = Drawing(stage_spec(robot, layout, objects), robot.camera.size)
        self._world: Joints | None = None
        self._pixels: np.ndarray | None = None

    def on_arrangement(self, scene: str, now: float) -> None:
        if (objects := self._layout.arrange(scene)) != self._objects:
            self.drawing.close()
            self.drawing = Drawing(stage_spec(self._robot, self._layout, objects), self._robot.camera.size)
            self._objects, self._world, self._pixels = objects, None, None

    def on_world(self, world: Joints, now: float) -> None:
        self._world = world

    def tick(self, now: float) -> None:
        world, self._world = self._world, None
        if world is None or len(world.angles) != self.drawing.model.nq:
            return
        if self._pixels is None or np.abs(world.angles - self.drawing.data.qpos).max() > 1e-4:
            self.drawing.pose(world.angles)
            self._pixels = self.drawing.draw()
        if "depth" in self.writes:
            self.send("depth", measured_depth(world.stamp, self.drawing.distances(), self._noise))
        self.send("image", Picture(world.stamp, self._pixels))

    def with_depth(self) -> "SimCamera":
        self.writes, self._noise = (*self.writes, "depth"), np.random.default_rng(0)
        return self

    def close(self, now: float) -> None:
        self.drawing.close()
