"""Linear readouts that choose among options, fitted by penalised maximum likelihood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

# Stands for an option whose score is always zero.
ZERO = -1


@dataclass
class Choices:
    """What a readout should choose. An option is the place `row * outputs + output` of its score."""

    options: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    taken: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, options: Sequence[int], taken: int, weight: float = 1.0) -> None:
        """`taken` is an index into `options`."""
        if len(options) > 1:
            self.starts.append(len(self.options))
            self.taken.append(len(self.options) + taken)
            self.weights.append(weight)
            self.options += options


def fit(start: np.ndarray, states: np.ndarray, choices: Choices, penalty: float, rounds: int) -> np.ndarray:
    """Weights (outputs, units) that make the choices likely and stay near `start`.

    Staying near is ridge regularisation when `start` is zero, and keeps what was learned when it is not.
    """
    if not choices.starts:
        return start
    starts, taken = np.array(choices.starts), np.array(choices.taken)
    sizes = np.diff(starts, append=len(choices.options))
    weights = np.array(choices.weights, np.float32)
    places = len(states) * len(start)
    options = np.array(choices.options) % (places + 1)
    scores = np.zeros(places + 1, np.float32)

    def loss(readout: np.ndarray) -> tuple[float, np.ndarray]:
        np.matmul(states, readout.T, out=scores[:-1].reshape(len(states), -1))
        offered = scores[options]
        offered -= np.repeat(np.maximum.reduceat(offered, starts), sizes)
        odds = np.exp(np.maximum(offered, -30))  # smaller ones would be slow, denormal numbers
        totals = np.add.reduceat(odds, starts)
        slopes = odds * np.repeat(weights / totals, sizes)
        slopes[taken] -= weights
        by_score = np.bincount(options, slopes, places + 1)[:-1].astype(np.float32)
        moved = readout - start
        value = weights @ (np.log(totals) - offered[taken]) + penalty / 2 * np.vdot(moved, moved)
        return float(value), by_score.reshape(len(states), -1).T @ states + np.float32(penalty) * moved

    return _minimise(loss, start, rounds)


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def _minimise(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], point: np.ndarray, rounds: int
) -> np.ndarray:
    """L-BFGS in single precision. Importing SciPy's would take ten times as long as a lesson may."""
    value, slope = loss(point)
    history: list[tuple[np.ndarray, np.ndarray, float]] = []
    scale = 1 / max(float(np.linalg.norm(slope)), 1.0)
    length, direction = 1.0, -scale * slope
    for _ in range(rounds):
        descent = float(np.vdot(slope, direction))
        if -descent < 1e-5 * max(value, 1.0):
            break
        step = length * direction
        new_value, new_slope = loss(point + step)
        if not new_value <= value + 1e-4 * length * descent:
            length /= 3
            continue
        change = new_slope - slope
        if (curvature := float(np.vdot(step, change))) > 0:
            history = [*history[-7:], (step, change, curvature)]
            scale = curvature / float(np.vdot(change, change))
        point, value, slope = point + step, new_value, new_slope
        length, direction, shares = 1.0, -slope, []
        for step, change, curvature in reversed(history):
            shares.append(float(np.vdot(step, direction)) / curvature)
            direction -= shares[-1] * change
        direction *= scale
        for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
            direction += (share - float(np.vdot(change, direction)) / curvature) * step
    return point
