"""Learns the features from tracks alone: no object has a name, and none is known to be like another."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

from linkbot.vision.objects.blobs import Glimpse
from linkbot.vision.objects.features import Features, for_form, for_identity, project
from linkbot.vision.objects.measures import COLOUR_BLUR, colours, outlines, patterns, shares, tints
from linkbot.vision.objects.network import Weights, cells

Tracks = Sequence[Sequence[Glimpse]]

_PAINTS, _PALETTE = 32, 96  # colours to colourise with, and to tell objects by
_PROTOTYPES = 100
_AKIN = 0.08  # the share of all tracks that count as like any one
_OUTLINE, _FORM = (10, 0.003), (7, 0.003)  # each one's dimensions, and the caution of its fit


def train_features(tracks: Tracks, steps: int, seed: int, start: Features | None = None) -> Features:
    """With a `start`, the network goes on from it."""
    from linkbot.vision.objects.colourising import train_network  # the one module that needs torch

    crops = np.array([glimpse.rgba for track in tracks for glimpse in track])
    paints = shares(tints(cells(crops)), _commonest(crops, _PAINTS, seed), COLOUR_BLUR).astype(np.float16)
    weights = train_network(crops, paints, _numbered(tracks), steps, seed, start.weights if start else None)
    return fit_features(tracks, weights, _commonest(crops, _PALETTE, seed), seed)


def fit_features(tracks: Tracks, weights: Weights, palette: np.ndarray, seed: int) -> Features:
    glimpses, random = [glimpse for track in tracks for glimpse in track], np.random.default_rng(seed)
    own = np.repeat(np.arange(len(tracks)), [len(track) for track in tracks])
    pattern, outline = patterns(glimpses, weights), outlines(glimpses)
    identity = steadiest(for_identity(colours(glimpses, palette), pattern, outline), tracks, own)
    mapping = steadiest(outline, tracks, own, *_OUTLINE)
    steady = project(outline, mapping)
    prototypes = kmeans2(steady, min(_PROTOTYPES, len(tracks)), minit="points", seed=seed)[0]
    # A form is what a view shares with other tracks of like outline, and then of like form.
    measures, forms = for_form(pattern, outline, mapping, prototypes), steady[:, -_FORM[0] :]
    for _ in range(2):
        means = _means(forms, tracks)
        likest = np.argsort(cdist(means, means), axis=1)
        akin = likest[own, random.integers(1 + int(_AKIN * len(tracks)), size=len(own))]
        form = steadiest(measures, tracks, akin, *_FORM)
        forms = project(measures, form)
    return Features(weights, palette, identity, mapping, prototypes, form)


def steadiest(
    measures: np.ndarray, tracks: Tracks, akin: np.ndarray, dimensions: int = 48, caution: float = 0.05
) -> np.ndarray:
    """The map onto the directions in which views differ most, while each is near the track `akin` to it."""
    along = np.cov((measures - _means(measures, tracks)[akin]).T)
    along += caution * np.trace(along) / len(along) * np.eye(len(along))
    directions = scipy.linalg.eigh(np.cov(measures.T), along)[1][:, -dimensions:]
    return np.vstack([directions, -measures.mean(axis=0) @ directions]).astype(np.float32)


def _means(measures: np.ndarray, tracks: Tracks) -> np.ndarray:
    return np.array([measures[rows].mean(axis=0) for rows in _numbered(tracks)])


def _numbered(tracks: Tracks) -> list[np.ndarray]:
    ends = np.cumsum([len(track) for track in tracks])
    return np.split(np.arange(ends[-1]), ends[:-1])


def _commonest(crops: np.ndarray, count: int, seed: int) -> np.ndarray:
    pixels = cells(crops)[cells(crops)[..., 3] > 0]
    return np.asarray(
        kmeans2(tints(pixels[:: np.clip(len(pixels) // 5000, 1, 20)]), count, minit="++", seed=seed)[0]
    )
