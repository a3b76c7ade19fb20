"""Smooth motions through key poses."""

from collections.abc import Sequence

import numpy as np

from linkbot.values.episode import Floats, Motion


def through(joints: tuple[str, ...], times: Sequence[float], poses: Sequence[Floats], step: float) -> Motion:
    """Ease from each pose to the next, at rest in each, sampled about every `step` seconds."""
    samples = np.linspace(times[0], times[-1], max(2, round((times[-1] - times[0]) / step) + 1))
    leg, fraction = np.divmod(np.interp(samples, times, range(len(times))), 1)
    keys = Motion(joints, np.arange(len(times), dtype=float), np.array(poses))
    return Motion(joints, samples, keys.at(leg + (1 - np.cos(np.pi * fraction)) / 2))


def along(poses: Floats, speeds: Floats, shortest: float, step: float) -> tuple[Floats, Floats]:
    """The times and poses of one eased sweep along straight lines, in which no joint passes its speed."""
    marks = _marks(poses, speeds)
    duration = max(shortest, marks[-1] * np.pi / 2)
    phases = np.linspace(0, 1, max(1, round(duration / step)) + 1)
    return phases * duration, Motion((), marks, poses).at(marks[-1] * (1 - np.cos(np.pi * phases)) / 2)


def evenly(poses: Floats, spacing: float) -> Floats:
    """Poses along the same straight lines, between which no joint turns further than `spacing`."""
    marks = _marks(poses, 1.0)
    return Motion((), marks, poses).at(np.linspace(0, marks[-1], int(marks[-1] / spacing) + 2))


def _marks(poses: Floats, speeds: Floats | float) -> Floats:
    """When each pose is reached at these speeds."""
    return np.concatenate([[0], (np.abs(np.diff(poses, axis=0)) / speeds).max(axis=1).cumsum()])
