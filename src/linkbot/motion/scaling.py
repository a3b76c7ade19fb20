"""The scales between radians or visual features and the network's units."""

from collections.abc import Mapping, Sequence

import numpy as np

from linkbot.motion.model import Scale
from linkbot.values.episode import Floats
from linkbot.values.scene import FEATURE_SIZE

Ranges = Mapping[str, tuple[float, float]]

WIDEST_MOVE = 0.6  # in the network's units: short of where tanh flattens, with room for later motions


def paper_scale(joints: Sequence[str], ranges: Ranges) -> Scale | None:
    """The paper's units, in which a joint's movable range is -0.8 to 0.8. None if a range is unknown."""
    if not all(joint in ranges for joint in joints):
        return None
    low, high = np.array([ranges[joint] for joint in joints]).T
    return Scale((low + high) / 2, 2 * FEATURE_SIZE / (high - low))


def joint_scale(motions: Sequence[Floats], rest: Floats) -> Scale:
    """Rest is zero. All joints share one gain, so that the noise of an idle joint is not magnified."""
    widest = max(float(np.abs(poses - rest).max()) for poses in motions)
    return Scale(rest, np.full(len(rest), WIDEST_MOVE / max(widest, 0.01)))


def scene_scale(scenes: Floats) -> Scale:
    """Each feature spans -0.8 to 0.8, unless it hardly varies and may hold only noise."""
    low, high = scenes.min(axis=0), scenes.max(axis=0)
    half = np.maximum((high - low) / 2, np.maximum(0.1 * np.abs(scenes).max(axis=0), 0.05))
    # Features within -1 to 1, such as the sines of hues, are taken to share a unit.
    small = np.abs(scenes).max(axis=0) <= 1.05
    if small.any():
        half[small] = np.maximum(half[small], 0.25 * half[small].max())
    return Scale((low + high) / 2, FEATURE_SIZE / half)
