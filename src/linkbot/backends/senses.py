"""How far the robot's readings can be believed."""

import numpy as np

from linkbot.backends.backend import Reading
from linkbot.backends.follower import STALE
from linkbot.body.guard import Guard

STIRRED = 0.005  # radians; more than the noise of a joint sensor
_IMPOSSIBLE = 1.0  # radians beyond a joint's limit; a limp joint can be a little beyond


class Senses:
    def __init__(self, guard: Guard, reading: Reading, now: float) -> None:
        self._guard = guard
        self._least, self._most = guard.low - _IMPOSSIBLE, guard.high + _IMPOSSIBLE
        self.reading = self._before = reading
        self.take(reading, now)

    def take(self, reading: Reading, now: float) -> None:
        if reading.stamp != self.reading.stamp:
            self._before = self.reading
        self.reading = reading
        self.doubt = ""  # why the reading is of no use
        if not abs(now - reading.stamp) <= STALE:
            self.doubt = "The robot no longer reports its joints."
        elif not ((reading.pose >= self._least) & (reading.pose <= self._most)).all():
            self.doubt = "The robot reports a pose that cannot be."

    @property
    def steady(self) -> bool:
        """The last two readings agree. One alone may be a glitch, which must never become a command."""
        if self.doubt or self._before.stamp == self.reading.stamp:
            return False
        return bool(np.abs(self.reading.pose - self._before.pose).max() <= self._guard.robot.limits.tracking)
