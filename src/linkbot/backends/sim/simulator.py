"""The built-in simulator as a backend: its arms can go limp and be dragged, and its table laid anew."""

import math
from collections.abc import Sequence
from dataclasses import replace

import mujoco
import numpy as np

from linkbot.backends.backend import Backend, Link, Reading
from linkbot.backends.sim.physics import MujocoBackend
from linkbot.backends.sim.senses import wrenches
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.part import Part
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import Joints

_HAND_SPEED = 3.0  # radians a second at which a guiding hand moves a joint
_SAME_SPOT = 0.02  # metres; more than vision errs by


class Simulator(MujocoBackend, Backend):
    can_relax = True

    def __init__(self, link: Link) -> None:
        super().__init__(link.robot, link.layout, link.objects)
        self.link = link
        self._guided: Floats | None = None  # where a hand wants the limp arms
        self._read_at = 0.0
        self.writes = tuple(f"{side}_wrench" for side in link.robot.grippers)
        self._noise = np.random.default_rng(0)

    def read(self, now: float) -> Reading:
        if self._guided is not None:
            step = _HAND_SPEED * np.clip(now - self._read_at, 0, 0.1)
            held = self.data.ctrl
            self.command(held + np.clip(self._guided - held, -step, step))
        self._read_at = now
        reading = super().read(now)
        for topic, wrench in zip(self.writes, wrenches(self.data, now, self._noise), strict=True):
            self.link.send(topic, wrench)
        return replace(reading, engaged=self._guided is None)

    def relax(self) -> None:
        self._guided = self.data.ctrl.copy()

    def engage(self) -> None:
        self._guided = None
        self.command(self.data.qpos[: self.model.nu])

    def guide(self, joints: Joints) -> None:
        """Stiff arms cannot be dragged."""
        if (
            self._guided is not None
            and len(joints.names) == len(joints.angles)
            and np.isfinite(joints.angles).all()
        ):
            columns = self.link.robot.columns(joints.names)
            self._guided[columns] = np.clip(joints.angles, *self.model.jnt_range[columns].T)

    def arrange(self, scene: str) -> None:
        self._lay(self.link.layout.arrange(scene))

    def restage(self, seen: Sequence[SceneObject]) -> None:
        """Lay the table as a recording shows it, unless it is so already or the arms are busy."""
        robot, pose, here = self.link.robot, self.data.qpos[: self.model.nu], self.objects()
        same = len(seen) == len(here) and all(
            thing.name in here and math.dist(here[thing.name], thing.position) <= _SAME_SPOT for thing in seen
        )
        if not same and np.abs(pose - robot.rest_pose).max() <= 0.1:
            self._lay(seen)

    def _lay(self, objects: Sequence[SceneObject]) -> None:
        robot, layout, joints = self.link.robot, self.link.layout, self.model.nu
        pose, command = self.data.qpos[:joints].copy(), self.data.ctrl.copy()
        if np.abs(pose - robot.rest_pose).max() > 0.1:
            raise LinkbotError("The table can be laid anew only while the arms are at rest.")
        super().__init__(robot, layout, objects)
        self.data.qpos[:joints], self.data.ctrl[:] = pose, command
        mujoco.mj_forward(self.model, self.data)


class Stagehand(Part):
    """Does in the simulator what a person would do at a real table. It shares the bridge's process."""

    writes = ("arrangement", "events")

    def __init__(self, simulator: Simulator, scene: str) -> None:
        super().__init__(simulator.link.send)
        self._simulator = simulator
        self.send("arrangement", scene)

    def on_guide(self, joints: Joints, now: float) -> None:
        try:
            self._simulator.guide(joints)
        except LinkbotError as error:
            self.tell("events", "refused", now, reason=str(error))

    def on_restage(self, scene: Scene, now: float) -> None:
        self._simulator.restage(scene.objects)

    def on_arrange(self, scene: str, now: float) -> None:
        try:
            self._simulator.arrange(scene)
            self.send("arrangement", scene)
        except LinkbotError as error:
            self.tell("events", "refused", now, reason=str(error))
