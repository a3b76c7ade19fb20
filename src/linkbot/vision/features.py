"""From a glimpse to what stays the same of an object in any pose and light."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.vision.blobs import Glimpse
from linkbot.vision.measures import colours, outlines, patterns
from linkbot.vision.network import Weights


@dataclass(frozen=True, eq=False)
class Look:
    identity: np.ndarray  # a unit vector; the product of two is their likeness
    form: np.ndarray  # its shape without its colours, in units of how much one object's views differ


@dataclass(frozen=True, eq=False)
class Features:
    weights: Weights
    palette: np.ndarray
    # Linear maps from the measures, with the offset as their last row.
    identity: np.ndarray
    form: np.ndarray

    def describe(self, glimpses: Sequence[Glimpse]) -> list[Look]:
        if not glimpses:
            return []
        for_identity, for_form = measure(glimpses, self.weights, self.palette)
        return list(map(Look, unit(project(for_identity, self.identity)), project(for_form, self.form)))


def measure(
    glimpses: Sequence[Glimpse], weights: Weights, palette: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What goes into an identity, and what into a form."""
    pattern, outline = patterns(glimpses, weights), outlines(glimpses)
    return np.hstack([colours(glimpses, palette), 0.7 * pattern, 0.7 * outline]), outline


def project(measures: np.ndarray, mapping: np.ndarray) -> np.ndarray:
    return np.asarray(measures @ mapping[:-1] + mapping[-1])


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
