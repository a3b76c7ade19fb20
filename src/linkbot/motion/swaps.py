"""What swapping one word for another does to a motion, fitted to the pairs of sentences that show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.motion.outlines import POINTS, Outlines, between_rows, outline, shape_distances
from linkbot.values.episode import Floats

_IDLE = 0.1  # a joint that moves less than this part of the busiest one says nothing about a swap
_TEMPO_SPREAD = 0.2


@dataclass(frozen=True, eq=False)
class _Effect:
    mixing: Floats  # from joint, to joint
    shown: np.ndarray  # the joints for which the examples vouch
    addition: Floats | None = None  # point, joint


@dataclass(frozen=True, eq=False)
class Swap:
    effect: _Effect
    stretch: float
    shift: float  # seconds
    error: float  # as a distance between outlines

    def apply(self, moves: Floats, tick: float) -> Floats | None:
        """`moves` are radians from rest. None if they use joints that the examples left idle."""
        power = np.sum(moves**2, axis=0)
        if power[~self.effect.shown].sum() > 0.03 * power.sum():
            return None
        swapped = moves @ self.effect.mixing
        if self.effect.addition is not None:
            places = np.interp(
                np.arange(len(moves)) * tick, outline([moves], tick).times[0], np.arange(POINTS)
            )
            swapped += between_rows(self.effect.addition, places)
        steps = np.arange(max(round((len(moves) - 1) * self.stretch + self.shift / tick), 2) + 1)
        return between_rows(swapped, (steps - self.shift / tick) / self.stretch)


def fit_swaps(before: Sequence[Floats], after: Sequence[Floats], tick: float, limit: float) -> list[Swap]:
    """Each simple effect that explains all the pairs to within `limit`. Motions are radians from rest."""
    (a, a_times), (b, b_times) = _sampled(before, tick), _sampled(after, tick)
    tempos = np.log(np.ptp(b_times, axis=1) / np.ptp(a_times, axis=1))
    if tempos.std() > _TEMPO_SPREAD:
        return []
    stretch = float(np.exp(tempos.mean()))
    shift = float(np.mean(b_times[:, 0] - stretch * a_times[:, 0]))
    swaps = []
    for fit, is_flexible, doubt in _KINDS:
        # An effect with many free numbers fits any pair, so it must foretell pairs that it has not seen.
        if is_flexible and len(a) < 2:
            continue
        effect = fit(a, b)
        effects = [
            fit(np.delete(a, i, 0), np.delete(b, i, 0)) if is_flexible else effect for i in range(len(a))
        ]
        foretold = [
            moves @ one.mixing + (0 if one.addition is None else one.addition)
            for moves, one in zip(a, effects, strict=True)
        ]
        errors = shape_distances(Outlines(np.array(foretold), b_times), Outlines(b, b_times))
        if errors.max() <= 1.5 * limit and errors.mean() <= limit:
            swaps.append(Swap(effect, stretch, shift, float(errors.mean()) + doubt + 0.02 / len(a)))
    return swaps


def _sampled(motions: Sequence[Floats], tick: float) -> tuple[Floats, Floats]:
    times = outline(motions, tick).times
    return np.array([between_rows(one, at / tick) for one, at in zip(motions, times, strict=True)]), times


def _moving(motions: Floats) -> np.ndarray:
    reach = np.sqrt(np.mean(motions**2, axis=1))
    return (reach > _IDLE * reach.max(axis=1, keepdims=True)).any(axis=0)


def _resize(a: Floats, b: Floats) -> _Effect:
    """The same path, larger or smaller: "big", or with only the tempo changed, "slowly"."""
    joints = a.shape[2]
    return _Effect(np.eye(joints) * np.linalg.norm(b) / (np.linalg.norm(a) + 1e-12), np.ones(joints, bool))


def _mirror(a: Floats, b: Floats) -> _Effect:
    """Each joint copies one joint, or its opposite: "left" and "right"."""
    sources, targets = a.reshape(-1, a.shape[2]), b.reshape(-1, b.shape[2])
    overlap = sources.T @ targets
    savings = 2 * np.abs(overlap) - np.sum(sources**2, axis=0)[:, None]
    mixing = np.zeros_like(overlap)
    while savings.max() > 0:
        source, target = np.unravel_index(savings.argmax(), savings.shape)
        mixing[source, target] = np.sign(overlap[source, target])
        savings[source], savings[:, target] = 0, 0
    return _Effect(mixing, _moving(a) & mixing.any(axis=1))


def _resize_joints(a: Floats, b: Floats) -> _Effect:
    """Some joints go farther: "high"."""
    gains = np.sum(a * b, axis=(0, 1)) / (np.sum(a * a, axis=(0, 1)) + 1e-12)
    return _Effect(np.diag(np.where(_moving(a), gains, 1)), _moving(a))


def _add(a: Floats, b: Floats) -> _Effect:
    """Another movement on top: "and nod"."""
    return _Effect(np.eye(a.shape[2]), np.ones(a.shape[2], bool), np.mean(b - a, axis=0))


# Each with whether it is flexible, and a handicap that lets the simpler of two equal fits win.
_KINDS: tuple[tuple[Callable[[Floats, Floats], _Effect], bool, float], ...] = (
    (_resize, False, 0.0),
    (_mirror, False, 0.02),
    (_resize_joints, True, 0.02),
    (_add, True, 0.03),
)
