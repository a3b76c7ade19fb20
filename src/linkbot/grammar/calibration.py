"""Turns the network's scores into the chance of being right, as measured on sentences held out from it."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from linkbot.grammar.decoding import Reading
from linkbot.grammar.readout import ZERO, Choices, fit

Weights = tuple[float, float, float, float, float]  # one for each of `evidence`

# What is assumed until held-out sentences say otherwise.
PRIOR: Weights = (0.5, 0.5, 0.3, -1.5, -1.5)
_FIRMNESS = 2.0


def evidence(reading: Reading, unknown: bool, doubted: bool) -> tuple[float, ...]:
    share = min(max(reading.share, 1e-4), 1 - 1e-4)
    return 1.0, math.log(share / (1 - share)), max(reading.score, -10.0), unknown, doubted


def confidence(weights: Sequence[float], signs: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * sign for weight, sign in zip(weights, signs, strict=True))))


def calibrate(trials: Sequence[tuple[Sequence[float], bool]]) -> Weights:
    """Logistic regression from each trial's evidence to whether its reading was right."""
    choices = Choices()
    for row, (_, right) in enumerate(trials):
        choices.add((ZERO, row), right)
    signs = np.array([signs for signs, _ in trials], np.float32)
    weights = fit(np.array([PRIOR], np.float32), signs, choices, _FIRMNESS, 100)
    return cast(Weights, tuple(weights[0].tolist()))
