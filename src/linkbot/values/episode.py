"""Motions, and motions with the sentence that asks for them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from linkbot.values.words import Words

Floats = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class Motion:
    joints: tuple[str, ...]
    times: Floats  # seconds, rising
    poses: Floats  # radians; a row for each time, a column for each joint

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    def at(self, times: Floats) -> Floats:
        """The poses at other times, by straight lines. The first and last pose hold beyond the ends."""
        rows = np.interp(times, self.times, np.arange(len(self.times)))
        before, after = self.poses[rows.astype(int)], self.poses[np.ceil(rows).astype(int)]
        poses: Floats = before + (after - before) * (rows % 1)[..., None]
        return poses


@dataclass(frozen=True, eq=False)
class Episode:
    """One demonstration: the motion alone, without the listening and the waiting."""

    name: str
    words: Words
    motion: Motion
    scene: dict[str, float] = field(default_factory=dict)  # visual features, without the "scene." prefix


def pose_gap(first: Floats, second: Floats) -> float:
    """Radians, for the joint that differs most."""
    return float(np.abs(first - second).max())
