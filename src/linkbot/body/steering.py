"""Steps for arms that a person steers. They stop short of whatever would make the bridge's guard latch."""

from collections.abc import Iterator
from contextlib import suppress

import daqp
import mujoco
import numpy as np
from msgspec.structs import replace

from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Table
from linkbot.body.paths import through
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.stick import PERIOD

JOG_SPEED = 0.1  # metres a second, at full deflection

_ROOM = 2.0  # times the guard's clearance
_PACE = 0.8  # of the guard's top speed
_LIMIT_MARGIN = 0.02  # radians
_LEASH = 0.5  # of the lag at which the bridge holds
_ON_COURSE = 0.7  # the cosine between where the hand is sent and where it goes
_SLUGGISH = 0.5  # of the speed that was asked for
_DAMPING = 0.008  # metres a radian; it keeps a stretched arm from whipping round
_RAISED = 0.15  # metres


class Steering:
    """Poses hold every joint of the robot. Each step lasts one PERIOD."""

    def __init__(self, robot: Robot, table: Table) -> None:
        self.robot, limits = robot, robot.limits
        wary = replace(limits, clearance=_ROOM * limits.clearance)
        self._guard = guard = Guard(replace(robot, limits=wary), table)
        guard.low, guard.high = guard.low + _LIMIT_MARGIN, guard.high - _LIMIT_MARGIN
        guard.speed = _PACE * guard.speed
        weights, least, most = robot.coupled_limits()
        self._sums = np.vstack([np.eye(len(robot.joints)), weights])
        self._low = np.concatenate([guard.low, least + _LIMIT_MARGIN])
        self._high = np.concatenate([guard.high, most - _LIMIT_MARGIN])

    def jog(self, pose: Floats, measured: Floats, side: str, velocity: Floats) -> Floats:
        """Move a hand forward, left and up. What meets an obstacle at an angle slides along it."""
        kinematics, columns = self._guard.kinematics, self.robot.columns(self.robot.arms[side].joints)
        model, data, jacobian = kinematics.model, kinematics.data, np.zeros((3, len(pose)))
        kinematics.place(pose)
        mujoco.mj_comPos(model, data)
        mujoco.mj_jacSite(model, data, jacobian, None, model.site(f"{side}_hand").id)
        for way in _detours(velocity * PERIOD):
            turn = self._turn(pose, columns, jacobian[:, columns], way)
            gone = jacobian @ turn
            # A stretching arm stops where it grows sluggish, and must be able to come back from there.
            brisk = gone @ way > _SLUGGISH * (way @ way) or turn @ (self.robot.rest_pose - pose) > 0
            if brisk and gone @ way > _ON_COURSE * np.linalg.norm(gone) * np.linalg.norm(way):
                with suppress(RefusalError):
                    return self._step(pose, measured, pose + turn)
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

    def _turn(self, pose: Floats, columns: list[int], jacobian: Floats, way: Floats) -> Floats:
        """The small turn of these joints, within their limits, that takes the hand most nearly this way."""
        own = self._sums[:, columns].any(axis=1)
        sums, coupled = self._sums[own] @ pose, self._sums[own][len(columns) :, columns].copy()
        most, least = np.maximum(self._high[own] - sums, 0), np.minimum(self._low[own] - sums, 0)
        curvature = jacobian.T @ jacobian + _DAMPING**2 * np.eye(len(columns))
        turn = np.zeros(len(pose))
        # In units of the way's length, since the solver's tolerances are absolute.
        size = np.linalg.norm(way)
        found, _, status, _ = daqp.solve(
            curvature, -way @ jacobian / size, coupled, most / size, least / size
        )
        turn[columns] = size * found if status > 0 else 0
        return turn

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
