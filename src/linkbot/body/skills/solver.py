"""Inverse kinematics for the skills: a few small quadratic programs a pose, on a model that is built once."""

from collections.abc import Sequence
from dataclasses import dataclass

import daqp
import mujoco
import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.scene import Point

_TOLERANCE = 0.002  # metres
_LIMIT_MARGIN = 0.02  # radians
_MAX_STEPS = 40
_LONGEST_STEP = 0.4  # radians
_SETTLED = 0.02  # radians; what such a step leaves undone is of the order of its square
# Metres of error that weigh as much as a radian away from the ready pose.
_ARM_COST, _TORSO_COST = 0.003, 0.008


@dataclass(frozen=True)
class Aim:
    """Turns a direction of the hand towards a direction of the room."""

    of_hand: Point
    towards: Point
    weight: float = 0.1  # metres of error that weigh as much as a radian
    tolerance: float = 0.06  # radians


class Solver:
    """Moves one arm, and any further joints that help it, inside their single and coupled limits."""

    def __init__(self, kinematics: Kinematics, side: str, helpers: Sequence[str] = ()) -> None:
        robot, arm = kinematics.robot, kinematics.robot.arms[side]
        self._kinematics, self._link = kinematics, kinematics.model.body(arm.joints[-1]).id
        self._columns = np.array(robot.columns([*helpers, *arm.joints]))
        rest = robot.rest_pose[self._columns]
        self.ready = np.concatenate([rest[: len(helpers)], arm.ready or rest[len(helpers) :]])
        self._costs = np.square([_TORSO_COST] * len(helpers) + [_ARM_COST] * len(arm.joints))
        weights, least, most = robot.coupled_limits()
        own = weights[:, self._columns].any(axis=1)
        self._coupled = np.ascontiguousarray(weights[own][:, self._columns])
        self._sums = np.vstack([np.eye(len(rest)), self._coupled])
        low, high = np.array([robot.joints[column].range for column in self._columns]).T
        self._low = np.concatenate([low, least[own]]) + _LIMIT_MARGIN
        self._high = np.concatenate([high, most[own]]) - _LIMIT_MARGIN
        self._stride = np.concatenate([np.full(len(rest), _LONGEST_STEP), np.full(own.sum(), 1e3)])
        self._jacobian = np.zeros((6, len(robot.joints)))

    def readied(self, pose: Floats) -> Floats:
        """The same pose with this arm ready: the best start for a far target."""
        pose = pose.copy()
        pose[self._columns] = self.ready
        return pose

    def solve(
        self, start: Floats, point: Point, target: Floats, aims: Sequence[Aim] = (), stay: bool = False
    ) -> Floats:
        """The pose with `point` of the hand at `target`: near the ready one, or near `start` to `stay`."""
        pose, columns = start.copy(), self._columns
        liked = start[columns] if stay else self.ready
        for _ in range(_MAX_STEPS):
            rows, errors = self._linearise(pose, point, target, aims)
            angles = pose[columns]
            sums = self._sums @ angles
            # Damping by the error keeps steps short while the target is far, or out of reach.
            curvature = rows.T @ rows + np.diag(self._costs + 0.3 * (errors @ errors) + 1e-5)
            slope = self._costs * (angles - liked) - errors @ rows
            most = np.minimum(self._high - sums, self._stride)
            least = np.maximum(self._low - sums, -self._stride)
            step, _, status, _ = daqp.solve(curvature, slope, self._coupled, most, least)
            if status < 1:
                break
            pose[columns] = angles + step
            if np.abs(step).max() < _SETTLED:
                break
        misses = np.linalg.norm(self._linearise(pose, point, target, aims)[1].reshape(-1, 3), axis=1)
        if not (misses <= [_TOLERANCE, *(aim.weight * aim.tolerance for aim in aims)]).all():
            raise RefusalError("That is out of my reach.")
        return pose

    def _linearise(
        self, pose: Floats, point: Point, target: Floats, aims: Sequence[Aim]
    ) -> tuple[Floats, Floats]:
        model, data = self._kinematics.model, self._kinematics.data
        self._kinematics.place(pose)
        mujoco.mj_comPos(model, data)
        turn = data.xmat[self._link].reshape(3, 3)
        position = data.xpos[self._link] + turn @ point
        mujoco.mj_jac(model, data, self._jacobian[:3], self._jacobian[3:], position, self._link)
        jacobian = self._jacobian[:, self._columns]
        rows, errors = [jacobian[:3]], [target - position]
        for aim in aims:
            x, y, z = direction = turn @ aim.of_hand * aim.weight
            rows.append(np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]]) @ jacobian[3:])
            errors.append(np.multiply(aim.towards, aim.weight) - direction)
        return np.concatenate(rows), np.concatenate(errors)
