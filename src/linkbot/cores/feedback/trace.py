"""The last seconds of a signal."""

import math
from bisect import bisect
from collections import deque

import numpy as np

from linkbot.values.episode import Floats

_KEPT = 150  # readings: three seconds of the bridge's


class Trace:
    def __init__(self) -> None:
        self.stamps: deque[float] = deque(maxlen=_KEPT)
        self.values: deque[Floats] = deque(maxlen=_KEPT)

    @property
    def stamp(self) -> float:
        return self.stamps[-1] if self.stamps else -math.inf

    def add(self, stamp: float, value: Floats) -> None:
        if stamp < self.stamp:  # the clock was set back
            self.stamps.clear()
            self.values.clear()
        if stamp > self.stamp:
            self.stamps.append(stamp)
            self.values.append(value)
        elif self.values:
            self.values[-1] = value

    def at(self, time: float) -> Floats:
        """By straight lines. The first and last value hold beyond the ends."""
        after = bisect(self.stamps, time)
        if after in (0, len(self.stamps)):
            return self.values[-bool(after)]
        share = (time - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
        return self.values[after - 1] + share * (self.values[after] - self.values[after - 1])

    def last(self, count: int) -> Floats:
        return np.array(list(self.values)[-count:])
