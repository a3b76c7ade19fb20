"""The built-in simulator's physics. Another process draws it: see `sim_camera`."""

from collections.abc import Sequence

import mujoco

from linkbot.backends.backend import Reading
from linkbot.backends.stage import TIME_STEP, stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skeleton import SURROUNDINGS, part_name
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints

# After a longer pause the world has stood still, so that catching up cannot delay a stop.
_LONGEST_CATCH_UP = 0.2
# Contacts closer together than this are one touch.
_TOUCH_GAP = 0.5


class MujocoBackend:
    starts_latched = False

    def __init__(self, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        self.model = stage_spec(robot, layout, objects).compile()
        self.data = mujoco.MjData(self.model)
        self._joints = len(robot.joints)
        self.data.qpos[: self._joints] = self.data.ctrl[:] = robot.rest_pose
        mujoco.mj_forward(self.model, self.data)
        self._is_robot = self.model.geom_contype > SURROUNDINGS
        self._clock: float | None = None
        self._last_touch: dict[str, float] = {}

    def command(self, pose: Floats) -> None:
        self.data.ctrl[:] = pose

    def read(self, now: float) -> Reading:
        if self._clock is None or not -TIME_STEP <= now - self._clock <= _LONGEST_CATCH_UP:
            self._clock = now
        touched: list[str] = []
        for _ in range(round((now - self._clock) / TIME_STEP)):
            mujoco.mj_step(self.model, self.data)
            self._clock += TIME_STEP
            if self.data.ncon:
                touched += self._new_touches()
        state = self.data.qpos.copy()
        return Reading(now, state[: self._joints], tuple(touched), Joints(now, (), state))

    def _new_touches(self) -> list[str]:
        pairs = self.data.contact.geom
        of_robot = self._is_robot[pairs]
        others = pairs[~of_robot & of_robot.any(axis=1, keepdims=True)]
        names = sorted({part_name(self.model, geom) for geom in others})
        new = [
            name for name in names if self.data.time - self._last_touch.get(name, -_TOUCH_GAP) >= _TOUCH_GAP
        ]
        self._last_touch |= dict.fromkeys(names, self.data.time)
        return new
