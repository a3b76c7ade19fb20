"""What is measured of a glimpse: its colours, its pattern as the network sees it, and its outline."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from linkbot.vision.objects.blobs import CROP, Glimpse, opposed
from linkbot.vision.objects.network import Weights, cells, features

COLOUR_BLUR = 0.12
_SHADE = np.array([0.35, 1, 1], np.float32)  # brightness changes with the light, so it counts for less
_AROUND = np.array([(math.sin(angle), math.cos(angle)) for angle in np.arange(32) * math.tau / 32])
_UNIT = 0.03  # metres
_BATCH = 32


def tints(pixels: np.ndarray) -> np.ndarray:
    return np.asarray(opposed(pixels[..., :3]) * _SHADE)


def shares(points: np.ndarray, centres: np.ndarray, blur: float) -> np.ndarray:
    """Each point shared out among the centres near it."""
    near = (2 * points @ centres.T - (centres**2).sum(axis=1)) / (2 * blur**2)
    near = np.exp(near - near.max(axis=-1, keepdims=True))
    return np.asarray(near / near.sum(axis=-1, keepdims=True))


def colours(glimpses: Sequence[Glimpse], palette: np.ndarray) -> np.ndarray:
    """Fourth roots of the shares, since a turn changes how much of a colour shows, but seldom whether."""
    pixels = (glimpse.rgba[::2, ::2] for glimpse in glimpses)
    found = [shares(tints(one[one[..., 3] > 0]), palette, COLOUR_BLUR).mean(axis=0) for one in pixels]
    return np.asarray(np.power(found, 0.25))


def patterns(glimpses: Sequence[Glimpse], weights: Weights) -> np.ndarray:
    """The mean of the network's features over each object."""
    means = []
    for first in range(0, len(glimpses), _BATCH):
        crops = np.array([glimpse.rgba for glimpse in glimpses[first : first + _BATCH]])
        inside = cells(crops)[..., 3:] > 0
        means.append((features(weights, crops) * inside).sum(axis=(1, 2)) / (inside.sum(axis=(1, 2)) + 1e-6))
    return np.concatenate(means)


def outlines(glimpses: Sequence[Glimpse]) -> np.ndarray:
    """Sizes in the world's own measure, the same for an object and its mirror image."""
    return np.array([_outline(glimpse) for glimpse in glimpses])


def _outline(glimpse: Glimpse) -> np.ndarray:
    mask = np.ascontiguousarray(glimpse.rgba[..., 3])
    widths = np.count_nonzero(mask, axis=1)
    widths = widths[widths > 0]
    profile = np.interp(np.linspace(0.03, 0.97, 12) * len(widths), np.arange(len(widths)), widths)
    points = cv2.findNonZero(mask).reshape(-1, 2)
    reach = ((points - points.mean(axis=0)) @ _AROUND.T).max(axis=0)
    mirrored = reach[-np.arange(len(reach))]
    pixels = np.r_[
        profile / 2,
        len(widths) / 2,
        cv2.distanceTransform(mask, cv2.DIST_L2, 5).max(),
        (reach + mirrored)[: len(reach) // 2 + 1] / 2,
        np.abs(np.fft.rfft(reach))[2:9] * 3 / 16,  # corners
        np.abs(reach - mirrored).mean() * 3,  # a handle
    ]
    return np.asarray(np.r_[pixels * glimpse.field / CROP / _UNIT, 2 * glimpse.elevation])
