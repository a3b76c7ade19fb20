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
