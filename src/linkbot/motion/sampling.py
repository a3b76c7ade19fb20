"""From a recorded motion, at any rate, to poses one tick apart that start and end at rest."""

import math

import numpy as np

from linkbot.values.episode import Floats, Motion

# An end this near the rest pose was meant to be at rest: in radians, or as a part of the motion's reach.
_SLACK, _RELATIVE_SLACK = 0.12, 0.25
_TRANSIT_SPEED = 0.6  # mean radians a second, on the way to a first pose and back from a last one


def tick_times(duration: float, tick: float) -> Floats:
    return np.arange(max(math.ceil(duration / tick - 0.01), 1) + 1) * tick


def sample_period(motion: Motion) -> float:
    return float(np.median(np.diff(motion.times)))


def resample(motion: Motion, times: Floats, tick: float) -> Floats:
    """The poses at `times` after its start. Rows closer than half a tick are averaged against noise."""
    clock, poses = motion.times - motion.times[0], motion.poses
    times = np.clip(times, 0, clock[-1])
    if sample_period(motion) > tick / 2:
        return _hermite(clock, poses, np.gradient(poses, clock, axis=0), times)
    # Each end is continued by the line through its last rows, so that one noisy row does not set it.
    before = _line(clock, poses, clock <= max(tick / 2, clock[1]), np.array([-tick, 0]))
    after = _line(
        clock, poses, clock >= min(clock[-1] - tick / 2, clock[-2]), clock[-1] + np.array([0, tick])
    )
    clock = np.concatenate([[-tick], clock, [clock[-1] + tick]])
    poses = np.concatenate([before, poses[1:-1], after])
    areas = np.cumsum(np.diff(clock)[:, None] * (poses[1:] + poses[:-1]) / 2, axis=0)
    areas = np.concatenate([np.zeros_like(areas[:1]), areas])
    narrow, wide = (
        (_hermite(clock, areas, poses, times + half) - _hermite(clock, areas, poses, times - half))
        / (2 * half)
        for half in (tick / 2, tick)
    )
    return (4 * narrow - wide) / 3  # a plain mean would flatten peaks


def at_ticks(motion: Motion, tick: float) -> Floats:
    return resample(motion, tick_times(motion.duration, tick), tick)


def only_jitter(poses: Floats) -> np.ndarray:
    """The joints that show nothing but noise: they move little, and as far in one tick as over all."""
    variances = poses.var(axis=0)
    return (np.mean(np.diff(poses, axis=0) ** 2, axis=0) >= variances) & (variances < 0.2 * variances.max())


def transit_steps(poses: Floats, rest: Floats, tick: float) -> int:
    """Steps from rest to the first pose; none if that is the rest pose, give or take a human's aim."""
    gap = np.abs(poses[0] - rest).max()
    if gap <= max(_SLACK, _RELATIVE_SLACK * np.abs(poses - rest).max()):
        return 0
    return math.ceil(max(gap / _TRANSIT_SPEED, 1) / tick)


def round_trip(poses: Floats, rest: Floats, tick: float, approach: int = 0) -> Floats:
    """The same motion from rest to rest, with at least `approach` steps before its first pose."""
    poses = np.where(only_jitter(poses) & (np.abs(poses.mean(axis=0) - rest) <= _SLACK), rest, poses)
    outward = _from_rest(poses, rest, tick, approach)
    return _from_rest(outward[::-1], rest, tick, 0)[::-1]


def _from_rest(poses: Floats, rest: Floats, tick: float, least_steps: int) -> Floats:
    offset, steps = poses[0] - rest, transit_steps(poses, rest, tick)
    if steps:
        steps = max(steps, least_steps)
        return np.concatenate([rest + offset * _ease(np.arange(steps) / max(steps - 1, 1)), poses])
    # A small offset fades as the arm leaves, so that the middle of the motion stays where it was shown.
    gone = np.maximum.accumulate(np.linalg.norm(poses - poses[0], axis=1))
    faded = poses - offset * (1 - _ease(gone / (0.6 * gone[-1] + 1e-12)))
    return np.concatenate([np.tile(rest, (least_steps, 1)), faded])


def _ease(progress: Floats) -> Floats:
    x = np.clip(progress, 0, 1)[:, None]
    return x * x * (3 - 2 * x)


def _line(clock: Floats, poses: Floats, rows: np.ndarray, times: Floats) -> Floats:
    when, where = clock[rows] - clock[rows].mean(), poses[rows]
    slope = when @ where / (when @ when + 1e-9)
    return where.mean(axis=0) + (times - clock[rows].mean())[:, None] * slope


def _hermite(clock: Floats, values: Floats, slopes: Floats, times: Floats) -> Floats:
    row = np.clip(np.searchsorted(clock, times) - 1, 0, len(clock) - 2)
    span = (clock[row + 1] - clock[row])[:, None]
    x, rise = (times - clock[row])[:, None] / span, values[row + 1] - values[row]
    bend = (1 - x) * (slopes[row] * span - rise) - x * (slopes[row + 1] * span - rise)
    return values[row] + x * rise + x * (1 - x) * bend
