"""Turns what a stick made the arms do into a demonstration."""

from collections import deque

import numpy as np

from linkbot.cores.planner import Planner, joined
from linkbot.motion.cutting import LONGEST
from linkbot.values.episode import Floats, Motion, pose_gap
from linkbot.values.errors import RefusalError
from linkbot.values.scene import SceneObject
from linkbot.values.situation import Situation
from linkbot.values.stick import PERIOD

_LONGEST_PAUSE = round(0.75 / PERIOD)  # steps; the rest of a pause is the user thinking
_LET_GO = 1.5  # seconds without the button, which end a demonstration
# Radians.
_STILL = 0.01
_SMALLEST = 0.15


class Showing:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._robot = planner, planner.guard.robot
        self._poses: deque[Floats] = deque(maxlen=round(LONGEST / PERIOD))
        self._driven_at = 0.0

    def add(self, pose: Floats, now: float) -> None:
        poses, self._driven_at = self._poses, now
        lately = range(1, _LONGEST_PAUSE + 1)
        if len(poses) < _LONGEST_PAUSE or any(pose_gap(pose, poses[-back]) > _STILL for back in lately):
            poses.append(pose)

    def clear(self) -> None:
        self._poses.clear()

    def finish(self, objects: tuple[SceneObject, ...], now: float) -> Motion | None:
        """The arms' motion once the user has let go, with a planned way from rest and back to it."""
        if not self._poses or now - self._driven_at < _LET_GO:
            return None
        poses, robot = np.array(self._poses), self._robot
        self.clear()
        if len(poses) == self._poses.maxlen:
            raise RefusalError(f"I can learn a motion of up to {LONGEST:.0f} seconds.")
        if np.abs(poses - poses[0]).max() < _SMALLEST:
            return None
        there, back = (
            self._planner.plan_rest(Situation(pose, objects, {})).motion for pose in poses[[0, -1]]
        )
        lead = Motion(there.joints, there.times[-1] - there.times[::-1], there.poses[::-1])
        whole = joined([lead, Motion(robot.joint_names, PERIOD * np.arange(len(poses)), poses), back])
        arms = robot.arm_joints
        return self._planner.tame(Motion(arms, whole.times, whole.poses[:, robot.columns(arms)]))
