"""The readings of some joints over a whole recording, in little memory."""

import array
from collections.abc import Iterator

import numpy as np

from linkbot.values.episode import Floats, Motion
from linkbot.values.sensing import Joints

_SHORTEST_GAP = 0.008  # seconds; a later reading within it replaces the one before


class Track:
    """A robot may report its joints in several messages, or in any order. Each keeps its last angle."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._row = np.full(2 + len(names), np.nan)  # when it was recorded, its stamp, and the angles
        self._rows = array.array("d")
        self._columns: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}
        self._began = -np.inf  # the last row

    def add(self, joints: Joints, now: float) -> None:
        if len(joints.angles) != len(joints.names):
            return  # velocities or efforts alone
        if joints.names not in self._columns:
            pairs = [
                (2 + self.names.index(name), at) for at, name in enumerate(joints.names) if name in self.names
            ]
            ours, theirs = np.array(pairs, int).reshape(-1, 2).T
            self._columns[joints.names] = ours, theirs
        ours, theirs = self._columns[joints.names]
        row, stamp = self._row, joints.stamp or now
        row[0], row[1], row[ours] = now, stamp, joints.angles[theirs]
        if 0 < stamp - self._began < _SHORTEST_GAP or (
            stamp == self._began and now - self._rows[-len(row)] < _SHORTEST_GAP
        ):
            del self._rows[-len(row) :]
        else:
            self._began = stamp
        self._rows.frombytes(row.tobytes())

    @property
    def latest(self) -> Joints:
        return Joints(self._row[1], self.names, self._row[2:].copy())

    def readings(self) -> Iterator[tuple[float, Joints]]:
        """Each with the time at which it was recorded, which stands in for a stamp that does not run."""
        table = self._table()
        clock = 1 if len(table) > 1 and np.mean(np.diff(table[:, 1]) > 0) > 0.5 else 0
        return ((row[0], Joints(row[clock], self.names, row[2:])) for row in table)

    def between(self, first: float, last: float) -> Motion | None:
        """By stamp, with times from 0."""
        table = self._table()
        table = table[(table[:, 1] >= first) & (table[:, 1] <= last)]
        table = table[np.isfinite(table).all(axis=1)]
        times, rows = np.unique(table[:, 1], return_index=True)
        return Motion(self.names, times - times[0], table[rows, 2:]) if len(times) > 2 else None

    def _table(self) -> Floats:
        return np.frombuffer(self._rows).reshape(-1, len(self._row))
