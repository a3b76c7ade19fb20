"""Choosing the tick, and giving repeats of one motion the same timing.

Averaged as they are, unevenly timed repeats cancel: three waves out of phase make a shiver.
"""

from collections.abc import Sequence

import numpy as np

from linkbot.motion.outlines import POINTS, Outlines, between_rows, matching_points
from linkbot.motion.sampling import at_ticks, resample, sample_period, tick_times
from linkbot.values.episode import Floats, Motion

_TICKS = (0.96, 0.72, 0.48, 0.36, 0.24, 0.16, 0.12, 0.08, 0.06, 0.04, 0.02)
_USUAL_TICK = 0.24
_MANY_STEPS = 150
_DETAIL = 0.025  # of a motion's size, that straight lines between ticks may lose


def choose_tick(motions: Sequence[Motion]) -> float:
    """The paper's 240 ms, unless the motions are too quick for it, or long and slow enough for more."""
    longest = max(motion.duration for motion in motions)
    sample = motions[:: -(-len(motions) // 60)]
    period = float(np.median([sample_period(motion) for motion in sample]))
    finest = max(longest / _MANY_STEPS, 0.99 * period)
    ticks = [tick for tick in _TICKS if tick <= _USUAL_TICK or longest / tick > _MANY_STEPS / 2]
    for tick, finer in zip(ticks, [*ticks[1:], 0.0], strict=True):
        if finer < finest or np.quantile([_detail_lost(motion, tick) for motion in sample], 0.85) < _DETAIL:
            break
    return tick


def common_timing(motions: Sequence[Motion], outlines: Outlines, scenes: Floats, tick: float) -> list[Floats]:
    """The poses of each repeat, one tick apart, warped onto the mean timing of all."""
    durations = np.array([motion.duration for motion in motions])
    as_shown = [resample(motion, tick_times(durations.max(), tick), tick) for motion in motions]
    if len(motions) == 1:
        return as_shown
    landmarks = np.clip(_matching_times(outlines.unit_sized()), 0, durations[:, None])
    landmarks = np.column_stack([np.zeros(len(motions)), landmarks, durations])
    mean = landmarks.mean(axis=0)

    def retimed(paces: Floats) -> list[Floats]:
        return [
            resample(motion, np.interp(tick_times(pace * mean[-1], tick), pace * mean, own), tick)
            for motion, own, pace in zip(motions, landmarks, paces, strict=True)
        ]

    warped = retimed(np.ones(len(motions)))
    if np.ptp(durations) < tick and _scatter(warped) > 0.6 * _scatter(as_shown):
        return as_shown  # they differ in noise or size, which a warp would only chase
    paces = _paces(outlines.durations, scenes)
    return warped if paces is None else retimed(paces)


def _matching_times(outlines: Outlines) -> Floats:
    """When each repeat passes each point of their common path."""
    offsets = np.sum((outlines.points - outlines.points.mean(axis=0)) ** 2, axis=(1, 2))
    reference = outlines[[int(offsets.argmin())]]
    for _ in range(2):
        places = matching_points(reference, outlines)
        aligned = [between_rows(points, at) for points, at in zip(outlines.points, places, strict=True)]
        reference = Outlines(np.mean(aligned, axis=0)[None], reference.times)
    return outlines.times[:, :1] + places * outlines.durations[:, None] / (POINTS - 1)


def _paces(durations: Floats, scenes: Floats) -> Floats | None:
    """Each repeat's length relative to the mean, if the scene foretells it: a longer reach takes longer."""
    if len(durations) < 6 or not scenes.size:
        return None
    logs, centred = np.log(durations / durations.mean()), scenes - scenes.mean(axis=0)
    design = np.column_stack([np.ones(len(logs)), centred])
    solver = np.linalg.solve(design.T @ design + 0.01 * np.eye(design.shape[1]), design.T)
    fitted = design @ (solver @ logs)
    left_out = (logs - fitted) / (1 - np.sum(design * solver.T, axis=1))
    return np.exp(fitted) if np.mean(left_out**2) < 0.5 * logs.var() else None


def _scatter(repeats: Sequence[Floats]) -> float:
    return float(np.var([poses - poses.mean(axis=0) for poses in repeats], axis=0).mean())


def _detail_lost(motion: Motion, tick: float) -> float:
    clock, poses = tick_times(motion.duration, tick), at_ticks(motion, tick)
    missed = motion.poses - Motion(motion.joints, clock + motion.times[0], poses).at(motion.times)
    # Sensor noise is no detail. It differs from row to row, so it drops out of this product.
    lost = np.sum(missed[1:] * missed[:-1]) / len(missed)
    return float(np.sqrt(max(lost, 0) / (np.sum((motion.poses - poses[0]) ** 2) / len(missed) + 1e-12)))
