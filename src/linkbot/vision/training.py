"""Learns the features from tracks alone: no object has a name, and none is known to be like another."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
from scipy.cluster.vq import kmeans2

from linkbot.vision.blobs import Glimpse
from linkbot.vision.features import Features, measure
from linkbot.vision.measures import COLOUR_BLUR, shares, tints
from linkbot.vision.network import Weights, cells

Tracks = Sequence[Sequence[Glimpse]]

_PAINTS, _PALETTE = 32, 96  # colours to colourise with, and to tell objects by
_IDENTITY, _FORM = (48, 0.3), (7, 0.003)  # each one's dimensions, and the caution of its fit


def train_features(tracks: Tracks, steps: int, seed: int, start: Features | None = None) -> Features:
    """With a `start`, the network goes on from it."""
    from linkbot.vision.colourising import train_network  # the one module that needs torch

    crops = np.array([glimpse.rgba for track in tracks for glimpse in track])
    paints = shares(tints(cells(crops)), _commonest(crops, _PAINTS, seed), COLOUR_BLUR).astype(np.float16)
    weights = train_network(crops, paints, numbered(tracks), steps, seed, start and start.weights)
    return fit_features(tracks, weights, _commonest(crops, _PALETTE, seed))


def fit_features(tracks: Tracks, weights: Weights, palette: np.ndarray) -> Features:
    for_identity, for_form = measure([glimpse for track in tracks for glimpse in track], weights, palette)
    return Features(weights, palette, steadiest(for_identity, tracks), steadiest(for_form, tracks, *_FORM))


def steadiest(
    measures: np.ndarray, tracks: Tracks, dimensions: int = _IDENTITY[0], caution: float = _IDENTITY[1]
) -> np.ndarray:
    """The map onto the directions that differ most between tracks and least along them."""
    along = np.cov(
        np.concatenate([measures[track] - measures[track].mean(axis=0) for track in numbered(tracks)]).T
    )
    along += caution * np.trace(along) / len(along) * np.eye(len(along))
    directions = scipy.linalg.eigh(np.cov(measures.T), along)[1][:, -dimensions:]
    return np.vstack([directions, -measures.mean(axis=0) @ directions]).astype(np.float32)


def numbered(tracks: Tracks) -> list[np.ndarray]:
    ends = np.cumsum([len(track) for track in tracks])
    return np.split(np.arange(ends[-1]), ends[:-1])


def _commonest(crops: np.ndarray, count: int, seed: int) -> np.ndarray:
    pixels = cells(crops)[cells(crops)[..., 3] > 0]
    return np.asarray(
        kmeans2(tints(pixels[:: np.clip(len(pixels) // 5000, 1, 20)]), count, minit="++", seed=seed)[0]
    )
