"""From a glimpse to what stays the same of an object in any pose and light."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.vision.objects.blobs import Glimpse
from linkbot.vision.objects.measures import colours, outlines, patterns
from linkbot.vision.objects.network import Weights

_PROTOTYPE_WIDTH = 5.0


@dataclass(frozen=True, eq=False)
class Look:
    identity: np.ndarray  # a unit vector; the product of two is their likeness
    form: np.ndarray  # what it shares with its kind, in units of how much things of one kind differ


@dataclass(frozen=True, eq=False)
class Features:
    weights: Weights
    palette: np.ndarray
    # Linear maps have their offset as their last row.
    identity: np.ndarray
    outline: np.ndarray  # a map, into the space of the prototypes
    prototypes: np.ndarray  # typical outlines
    form: np.ndarray

    def describe(self, glimpses: Sequence[Glimpse]) -> list[Look]:
        if not glimpses:
            return []
        pattern, outline = patterns(glimpses, self.weights), outlines(glimpses)
        identities = project(for_identity(colours(glimpses, self.palette), pattern, outline), self.identity)
        forms = project(for_form(pattern, outline, self.outline, self.prototypes), self.form)
        return list(map(Look, unit(identities), forms))


def for_identity(colour: np.ndarray, pattern: np.ndarray, outline: np.ndarray) -> np.ndarray:
    return np.hstack([0.6 * colour, 0.7 * pattern, 0.7 * outline])


def for_form(
    pattern: np.ndarray, outline: np.ndarray, mapping: np.ndarray, prototypes: np.ndarray
) -> np.ndarray:
    """Nearness to prototypes lets a linear map join views as unlike as a bottle's side and its top."""
    apart = ((project(outline, mapping)[:, None] - prototypes) ** 2).sum(axis=-1)
    return np.hstack([outline, np.exp(-apart / (2 * _PROTOTYPE_WIDTH**2)), pattern])


def project(measures: np.ndarray, mapping: np.ndarray) -> np.ndarray:
    return np.asarray(measures @ mapping[:-1] + mapping[-1])


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
