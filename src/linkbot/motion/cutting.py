"""Cuts motions out of a stream of joint readings, live or recorded."""

from collections import deque

import numpy as np

from linkbot.values.episode import Floats, Motion, pose_gap
from linkbot.values.sensing import Joints

# Radians, for the joint that differs most.
_ASTIR = 0.04  # beyond sensor noise and a hand's tremor
_SMALLEST = 0.15  # anything less is a nudge
_HOME = 0.25  # a share of the motion's reach: how near to its start it must end

# Seconds.
_LEAD = 0.5  # kept before and after, for the soft start and end
_END_AT_HOME = 1.2
_SETTLED = 0.3
_END_AWAY = 5.0  # a shorter pause is part of the motion, as in pointing
LONGEST = 120.0


def returns_home(motion: Motion) -> bool:
    away = np.abs(motion.poses - motion.poses[0]).max(axis=1)
    return bool(away[-1] <= _HOME * away.max())


class Cutter:
    """A motion lasts from the first stir until the joints have been still for a while."""

    def __init__(self) -> None:
        self._names: tuple[str, ...] = ()
        self._readings: deque[tuple[float, Floats]] = deque()
        self._still: tuple[float, Floats] = (0.0, np.zeros(0))  # since when, and about which pose
        self._reach: float | None = None  # None between motions

    @property
    def moving(self) -> bool:
        return self._reach is not None

    @property
    def still_for(self) -> float:
        """Seconds since the joints last stirred."""
        return self._readings[-1][0] - self._still[0] if self._readings else 0.0

    def feed(self, joints: Joints) -> Motion | None:
        """The motion that this reading ends, with times from 0. `returns_home` tells if it is whole."""
        stamp, pose = joints.stamp, joints.angles
        if joints.names != self._names or (self._readings and stamp < self._readings[-1][0] - _END_AWAY):
            self._names, self._reach = joints.names, None
            self._readings.clear()
        if not np.isfinite(pose).all() or (self._readings and stamp <= self._readings[-1][0]):
            return None
        if self._readings and stamp > self._readings[-1][0] + LONGEST:  # the clock was set, or a pause
            motion = self.flush()
            self._readings.clear()
            return motion if motion and returns_home(motion) else None
        self._readings.append((stamp, pose))
        if len(self._readings) == 1 or pose_gap(pose, self._still[1]) > _ASTIR:
            self._still = (stamp, pose)
            if len(self._readings) > 1:
                self._reach = self._reach or 0.0
        elif self._readings[-2][0] < self._still[0] + _SETTLED <= stamp:
            self._still = (self._still[0], pose)  # or noise about the last pose could count as one more stir
        if self._reach is None:
            while len(self._readings) > 1 and stamp - self._readings[1][0] >= _LEAD:
                self._readings.popleft()
            return None
        away = pose_gap(pose, self._readings[0][1])
        self._reach = max(self._reach, away)
        ended = stamp - self._still[0] >= (_END_AT_HOME if self._at_home(away) else _END_AWAY)
        return self.flush() if ended or stamp - self._readings[0][0] > LONGEST else None

    def hurry(self) -> Motion | None:
        """End the motion as soon as it is back, as when the next sentence has come."""
        if self._reach is None:
            return None
        away = pose_gap(self._readings[-1][1], self._readings[0][1])
        back = away <= 2 * _ASTIR and self._reach >= _SMALLEST
        return self.flush() if back or (self.still_for >= _SETTLED and self._at_home(away)) else None

    def flush(self) -> Motion | None:
        """End the motion that is under way, as at the end of a recording."""
        reach, self._reach = self._reach, None
        if reach is None or reach < _SMALLEST:
            return None
        kept = [reading for reading in self._readings if reading[0] <= self._still[0] + _LEAD]
        times, poses = map(np.array, zip(*kept, strict=True))
        last = self._readings[-1]
        self._readings = deque([last])
        return Motion(self._names, times - times[0], poses)

    def _at_home(self, away: float) -> bool:
        reach = self._reach or 0.0
        return away <= _HOME * reach or reach < _SMALLEST
