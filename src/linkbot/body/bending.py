"""Bends a motion so that the hand goes a little elsewhere, from the same start to the same end."""

import mujoco
import numpy as np

from linkbot.body.guard import Guard
from linkbot.values.episode import Floats, Motion

_FULLY_BENT = 0.7  # of the arm's farthest departure from its first pose
_STEPS = 6
_PACE = 0.9  # of the guard's top speed
_DAMPING = 0.025  # metres; keeps a stretched arm from swinging wildly
_LIMIT_MARGIN = 0.01  # radians


class Bendable:
    """A motion of the whole robot. What bends is the arm whose hand travels farthest."""

    def __init__(self, motion: Motion, guard: Guard) -> None:
        self.motion, self._guard = motion, guard
        hands = {
            side: np.array([guard.kinematics.hand(pose, side)[0] for pose in motion.poses])
            for side in guard.robot.arms
        }
        self._side = max(hands, key=lambda side: _travel(hands[side])[-1])
        self._hands = hands[self._side]
        self.travel = float(_travel(self._hands)[-1])  # metres

    def path(self, points: int) -> Floats:
        """Evenly spaced points on the hand's way, which are the same at any speed."""
        marks, travel = np.linspace(0, self.travel, points), _travel(self._hands)
        return np.column_stack([np.interp(marks, travel, axis) for axis in self._hands.T])

    def bent(self, offset: Floats) -> Motion:
        """The hand is `offset` metres off its path, or as near as it gets; slower where it must be."""
        guard, poses = self._guard, self.motion.poses.copy()
        model, data = guard.kinematics.model, guard.kinematics.data
        arm = guard.robot.columns(guard.robot.arms[self._side].joints)
        away = np.minimum(*(np.linalg.norm((poses - poses[end])[:, arm], axis=1) for end in (0, -1)))
        share = np.minimum(1, away / max(_FULLY_BENT * away.max(), 1e-9))
        goals = self._hands + np.outer(share**2 * (3 - 2 * share), offset)
        site, jacobian = model.site(f"{self._side}_hand").id, np.zeros((3, model.nv))
        low, high = guard.low[arm] + _LIMIT_MARGIN, guard.high[arm] - _LIMIT_MARGIN
        for pose, goal in zip(poses[1:-1], goals[1:-1], strict=True):
            free = np.ones(len(arm), bool)
            for _ in range(_STEPS):
                guard.kinematics.place(pose)
                mujoco.mj_comPos(model, data)
                mujoco.mj_jacSite(model, data, jacobian, None, site)
                levers = jacobian[:, arm] * free
                pull = np.linalg.solve(
                    levers @ levers.T + _DAMPING**2 * np.eye(3), goal - data.site_xpos[site]
                )
                wanted = pose[arm] + levers.T @ pull
                pose[arm] = np.clip(wanted, np.minimum(low, pose[arm]), np.maximum(high, pose[arm]))
                free &= pose[arm] == wanted  # the other joints make up for one at its limit
        needed = (np.abs(np.diff(poses, axis=0)) / (_PACE * guard.speed)).max(axis=1)
        times = np.concatenate([[0], np.maximum(needed, np.diff(self.motion.times)).cumsum()])
        return Motion(self.motion.joints, times, poses)


def _travel(points: Floats) -> Floats:
    return np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
