"""Steps for arms that a person steers. They stop short of whatever would make the bridge's guard latch."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Table
from linkbot.body.paths import through
from linkbot.body.skills.solver import Solver
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.stick import PERIOD

JOG_SPEED = 0.1  # metres a second, at full deflection

_ROOM = 2.0  # times the guard's clearance
_PACE = 0.8  # of the guard's top speed
_LIMIT_MARGIN = 0.02  # radians
_LEASH = 0.5  # of the lag at which the bridge holds
_ON_COURSE = 0.9  # the cosine between where the hand is sent and where it goes
_RAISED = 0.15  # metres


class Steering:
    """Poses hold every joint of the robot. Each step lasts one PERIOD."""

    def __init__(self, robot: Robot, table: Table) -> None:
        self.robot, limits = robot, robot.limits
        wary = replace(limits, clearance=_ROOM * limits.clearance)
        self._guard = guard = Guard(replace(robot, limits=wary), table)
        guard.low, guard.high = guard.low + _LIMIT_MARGIN, guard.high - _LIMIT_MARGIN
        guard.speed = _PACE * guard.speed
        self._solvers = {side: Solver(guard.kinematics, side) for side in robot.arms}

    def jog(self, pose: Floats, measured: Floats, side: str, velocity: Floats) -> Floats:
        """Move a hand forward, left and up. What meets an obstacle at an angle slides along it."""
        point, kinematics = self.robot.arms[side].hand, self._guard.kinematics
        here = kinematics.on_hand(pose, side, point)
        for way in _detours(velocity * PERIOD):
            with suppress(RefusalError):
                wanted = self._solvers[side].solve(pose, point, here + way, stay=True)
                step = self._step(pose, measured, wanted)
                gone = kinematics.on_hand(step, side, point) - here
                if gone @ way > _ON_COURSE * np.linalg.norm(gone) * np.linalg.norm(way):
                    return step
        return pose

    def follow(self, pose: Floats, measured: Floats, wanted: Floats) -> Floats:
        """Move towards a pose. One arm goes on while the other is blocked."""
        with suppress(RefusalError):
            return self._step(pose, measured, wanted)
        for arm in self.robot.arms.values():
            with suppress(RefusalError):
                pose = self._step(
                    pose, measured, np.where(np.isin(self.robot.joint_names, arm.joints), wanted, pose)
                )
        return pose

    def raising(self, side: str) -> Motion:
        """A hand goes up from rest, and down again."""
        rest = top = self.robot.rest_pose
        for _ in range(round(_RAISED / JOG_SPEED / PERIOD)):
            top = self.jog(top, top, side, np.array([0, 0, JOG_SPEED]))
        return through(self.robot.joint_names, [0, 1.5, 1.8, 3.3], [rest, top, top, rest], 0.05)

    def _step(self, pose: Floats, measured: Floats, wanted: Floats) -> Floats:
        step = self._guard.step(pose, wanted, PERIOD)
        leash = np.maximum(np.abs(pose - measured), _LEASH * self.robot.limits.tracking)
        if (np.abs(step - measured) > leash).any():
            raise RefusalError("Something holds the arm back.")
        return step


def _detours(way: Floats) -> Iterator[Floats]:
    """The whole way, then without one of its directions, and then each direction alone."""
    ways = np.vstack([way, way * (1 - np.eye(3)), np.diag(way)])
    return (np.array(one) for one in dict.fromkeys(map(tuple, ways)) if np.linalg.norm(one) > 1e-5)
