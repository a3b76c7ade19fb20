"""Measures throws and aim on the simulator's field, from the true state of its physics."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from linkbot.backends.sim.field import place_goal
from linkbot.backends.sim.simulator import Simulator
from linkbot.backends.sim.stage import TIME_STEP
from linkbot.body import field
from linkbot.body.kinematics import Kinematics
from linkbot.body.throws import JOINTS
from linkbot.evaluation.simulation import Simulation
from linkbot.values.episode import Floats, Motion
from linkbot.values.part import Part

_SHOULDER = JOINTS.index("r_shoulder_pitch")


@dataclass(frozen=True, eq=False)
class Throw:
    """A ball that never leaves the hand counts as let go at the end, with no speed."""

    motion: Motion  # as measured
    velocity: Floats  # of the ball as it leaves the hand, in metres a second
    angle: float  # of the shoulder then
    seconds: float  # from the start of the swing until then
    landing: Floats  # x and y


class Referee(Part):
    """Looks at every step of the physics."""

    period = TIME_STEP

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation.lockstep.send)
        self.simulation, setup = simulation, simulation.setup
        self._world = cast(Simulator, simulation.bridge.backend)
        self._kinematics = Kinematics(setup.robot, setup.layout.table)
        self._states: list[Floats] | None = None
        simulation.lockstep.add(self)

    def tick(self, now: float) -> None:
        if self._states is not None:
            pose, ball = self._world.read(now).pose, self._world.data.joint(field.BALL)
            held = field.BALL in self._world.touching()
            self._states.append(np.concatenate([[now, held], ball.qpos[:3], ball.qvel[:3], pose]))

    def throw(self, act: Callable[[], object]) -> Throw:
        (times, held, place, velocity, poses), setup = self._watch(act), self.simulation.setup
        poses = poses[:, setup.robot.columns(JOINTS)]
        down = np.flatnonzero(place[:, 2] < setup.layout.table.height + 2 * setup.layout.thing.radius)
        landed = down[0] if len(down) else len(times) - 1
        gone = np.flatnonzero(held[:landed])[-1] + 1
        shoulder = poses[: gone + 1, _SHOULDER]
        seconds = times[gone, 0] - times[shoulder.argmax(), 0]
        motion = Motion(JOINTS, times[:, 0] - times[0], poses)
        return Throw(motion, velocity[gone], shoulder[-1], seconds, place[landed, :2])

    def put_goal(self, polar: Floats) -> None:
        place_goal(self._world.data, polar)

    def worst_aim(self, polar: Floats, act: Callable[[], object]) -> float:
        """The widest angle, in degrees, between the camera's axis and the goal while the robot acts."""
        errors = []
        for pose in self._watch(act)[-1][::5]:
            origin, axes = self._kinematics.camera(pose)
            x, y = field.to_ground(polar) - origin[:2]
            errors.append(abs(math.atan2(y, x) - math.atan2(axes[1, 2], axes[0, 2])))
        return math.degrees(max(errors))

    def _watch(self, act: Callable[[], object]) -> list[Floats]:
        self.simulation.lockstep.run(0.5)
        states: list[Floats] = []
        self._states = states
        act()
        self.simulation.lockstep.run(0.3)
        self._states = None
        return np.split(np.array(states), [1, 2, 5, 8], axis=1)
