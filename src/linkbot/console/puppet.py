"""Demonstrating with a mouse: key poses are set one by one, and then the limp arms are led through them."""

from collections.abc import Callable

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.guard import LONGEST_STEP, Guard
from linkbot.body.layout import Table
from linkbot.body.paths import through
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.sensing import Joints

MOST_POSES = 20
PACES = {"Slow": 0.45, "Normal": 0.8}  # radians a second on average, for the joint that turns most

_SHORTEST_LEG = 0.6  # seconds
_STEP = 0.05
_AFTERWARDS = 1.6  # of stillness, by which the core knows that the motion is over
_LIMIT_MARGIN = 0.05  # radians; a learned copy of the motion must stay inside the limits too
_DIFFERENT = 0.05  # radians
_SMALLEST_MOTION = 0.2  # the core takes less for a nudge
_DRAG_STEPS, _TURN_STEPS = 12, 120
_NUDGE, _DAMPING = 1e-4, 1e-3


class Puppet:
    """Its poses hold every joint. The guard keeps them to what the robot may later do by itself."""

    def __init__(self, robot: Robot, table: Table, start: Floats) -> None:
        self._robot, self._guard = robot, Guard(robot, table)
        self._guard.low = np.minimum(self._guard.low + _LIMIT_MARGIN, start)
        self._guard.high = np.maximum(self._guard.high - _LIMIT_MARGIN, start)
        self.played = False
        self.start = self.pose = start
        self.poses: tuple[Floats, ...] = ()
        self._playing: tuple[Motion, float] | None = None

    @property
    def playing(self) -> bool:
        return self._playing is not None

    def turn(self, joint: str, angle: float) -> None:
        """Raises RefusalError where the joint meets something on the way, and leaves it there."""
        wanted = self.pose.copy()
        wanted[self._robot.columns([joint])] = angle
        for _ in range(_TURN_STEPS):
            before, self.pose = self.pose, self._guard.step(self.pose, wanted, LONGEST_STEP)
            if np.array_equal(before, self.pose):
                return

    def drag(self, side: str, goal: Floats, spot: Callable[[Floats], Floats]) -> None:
        """Bring a hand towards a spot in the picture, by the least turning of its arm. Raises as `turn`."""
        columns = self._robot.columns(self._robot.arms[side].joints)

        def seen(pose: Floats) -> Floats:
            return spot(self._guard.kinematics.hand(pose, side)[0])

        for _ in range(_DRAG_STEPS):
            here, nudges = seen(self.pose), _NUDGE * np.eye(len(self.pose))[columns]
            slopes = np.array([seen(self.pose + nudge) - here for nudge in nudges]) / _NUDGE
            wanted = self.pose.copy()
            wanted[columns] += slopes @ np.linalg.solve(slopes.T @ slopes + _DAMPING * np.eye(2), goal - here)
            self.pose = self._guard.step(self.pose, wanted, LONGEST_STEP)

    def keep(self) -> None:
        if len(self.poses) >= MOST_POSES:
            raise RefusalError(f"A motion has at most {MOST_POSES} poses.")
        if not self._is_new():
            raise RefusalError("Move an arm first: drag a hand in the picture, or use the sliders.")
        self._checked([self._last, self.pose], PACES["Slow"])
        self.poses = (*self.poses, self.pose)

    def undo(self) -> None:
        """Go back to the last kept pose, or else drop that one."""
        if not self._is_new():
            self.poses = self.poses[:-1]
        self.pose = self._last

    def play(self, pace: float, now: float) -> None:
        """Through the kept poses and the present one, and back to the start."""
        if self._is_new() or not self.poses:
            self.keep()
        if np.abs(np.array(self.poses) - self.start).max() < _SMALLEST_MOTION:
            raise RefusalError("That motion is too small to be noticed; move an arm further.")
        self._playing = (self._checked([self.start, *self.poses, self.start], pace), now)
        self.played = True

    def guidance(self, now: float) -> Joints | None:
        """Where to lead the arms now, while it plays."""
        if (playing := self._playing) is None:
            return None
        motion, began = playing
        if now - began >= motion.duration + _AFTERWARDS:
            self._playing = None
        return Joints(now, motion.joints, motion.at(np.array([now - began]))[0])

    @property
    def _last(self) -> Floats:
        return self.poses[-1] if self.poses else self.start

    def _is_new(self) -> bool:
        return bool(np.abs(self.pose - self._last).max() > _DIFFERENT)

    def _checked(self, poses: list[Floats], pace: float) -> Motion:
        legs = np.maximum(np.abs(np.diff(poses, axis=0)).max(axis=1) / pace, _SHORTEST_LEG)
        motion = through(self._robot.joint_names, [0, *legs.cumsum()], poses, _STEP)
        try:
            self._guard.check_motion(motion)
        except RefusalError as refusal:
            raise RefusalError(f"{refusal} Add a pose on the way that keeps it clear.") from refusal
        return motion
