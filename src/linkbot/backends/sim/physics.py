"""The built-in simulator's physics. Another process draws it: see `camera`."""

from collections.abc import Sequence

import mujoco

from linkbot.backends.backend import Reading
from linkbot.backends.sim.senses import add_force_sensors
from linkbot.backends.sim.stage import TIME_STEP, stage_spec
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skeleton import SURROUNDINGS, part_name
from linkbot.values.episode import Floats
from linkbot.values.scene import Point, SceneObject
from linkbot.values.sensing import Joints

# After a longer pause the world has stood still, so that catching up cannot delay a stop.
_LONGEST_CATCH_UP = 0.2
# Contacts closer together than this are one touch.
_TOUCH_GAP = 0.5
_UPRIGHT = 0.9  # the cosine of the largest tilt at which an object still stands


class MujocoBackend:
    def __init__(self, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        spec = stage_spec(robot, layout, objects, painted=False)
        add_force_sensors(spec, robot)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._joints = len(robot.joints)
        self.data.qpos[: self._joints] = self.data.ctrl[:] = robot.rest_pose
        mujoco.mj_forward(self.model, self.data)
        self._is_robot = self.model.geom_contype > SURROUNDINGS
        self._clock: float | None = None
        self._last_touch: dict[str, float] = {}
        self._parts = [part_name(self.model, geom) for geom in range(self.model.ngeom)]
        self._bodies = {thing.name: self.model.body(thing.name).id for thing in objects}
        self._table_height = layout.table.height

    def objects(self) -> dict[str, Point]:
        """Where the middle of each object truly is. This is for scorers: the robot has only its camera."""
        return {name: tuple(self.data.xpos[body].tolist()) for name, body in self._bodies.items()}

    def move(self, name: str, x: float, y: float) -> None:
        """Stand a free object somewhere else on the table, as a person would."""
        joint = self.data.joint(self.model.body_jntadr[self._bodies[name]])
        joint.qpos[:] = x, y, self.model.body_pos[self._bodies[name], 2], 1, 0, 0, 0
        joint.qvel[:] = 0
        mujoco.mj_forward(self.model, self.data)

    def knocked_over(self) -> tuple[str, ...]:
        """The objects that lie on their side or have left the table, and that no hand holds."""
        return tuple(
            name
            for name, body in self._bodies.items()
            if (self.data.xmat[body, 8] < _UPRIGHT or self.data.xpos[body, 2] < self._table_height)
            and name not in self.touching()
        )

    def touching(self) -> list[str]:
        """What the robot touches at present."""
        pairs = self.data.contact.geom
        of_robot = self._is_robot[pairs]
        return sorted({self._parts[geom] for geom in pairs[~of_robot & of_robot[:, ::-1]].tolist()})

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
        names = self.touching()
        new = [
            name for name in names if self.data.time - self._last_touch.get(name, -_TOUCH_GAP) >= _TOUCH_GAP
        ]
        self._last_touch |= dict.fromkeys(names, self.data.time)
        return new
