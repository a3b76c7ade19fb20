"""A simulated table of practice's own. Nothing here is connected to a bridge, so no robot can move."""

from collections.abc import Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from linkbot.backends.follower import PERIOD
from linkbot.backends.sim.physics import MujocoBackend
from linkbot.backends.sim.stage import TIME_STEP
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.scene import SceneObject

_RINGS = 0.002  # metres by which the button must go down


@dataclass(frozen=True)
class Contact:
    press: float  # metres by which the bell's button went down
    clean: bool  # the guard let the motion through, and it touched nothing else

    @property
    def hit(self) -> bool:
        return self.clean and self.press >= _RINGS


class PracticeTable:
    def __init__(self, guard: Guard, layout: Layout, objects: Sequence[SceneObject], bell: str) -> None:
        self._guard, self._bell = guard, bell
        self._world = MujocoBackend(guard.robot, layout, objects)
        model = self._world.model
        self._button = model.jnt_qposadr[model.body_jntadr[model.geom(f"{bell}#button").bodyid[0]]]

    def attempt(self, motion: Motion, spot: Floats) -> Contact:
        """Stand the bell at `spot`, and make the motion in physics."""
        try:
            self._guard.check_motion(motion)
        except RefusalError:
            return Contact(0, False)
        world, press, touched = self._world, 0.0, set()
        world.model.body(self._bell).pos[:2] = spot
        mujoco.mj_resetData(world.model, world.data)
        world.data.qpos[: len(motion.joints)] = motion.poses[0]
        for pose in motion.at(np.arange(0, motion.duration, PERIOD)):
            world.command(pose)
            mujoco.mj_step(world.model, world.data, round(PERIOD / TIME_STEP))
            if world.data.ncon:
                touched.update(world.touching())
                press = max(press, -float(world.data.qpos[self._button]))
        return Contact(press, touched <= {self._bell})
