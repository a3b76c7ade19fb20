"""How alike two motions are, whatever their dead time, their rate and their unevenness of timing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.motion.sampling import only_jitter
from linkbot.values.episode import Floats

POINTS = 96
_UNDER_WAY = 0.15  # of the way to its farthest pose
_MARGIN = 0.08  # of the time under way, kept on both sides
_MINOR_JOINT = 0.15  # joints that move less than this part of the busiest one fade out, with their noise
_WARP_COST = 0.003  # for a point that is held or skipped, as a part of the squared size
_TEMPO_WEIGHT = 0.7
_BATCH = 32  # pairs, which keeps the warping tables in cache


@dataclass(frozen=True, eq=False)
class Outlines:
    """Motions cut to the part in which they move, and stretched to the same number of points."""

    points: Floats  # motion, point, joint: radians from the first pose
    times: Floats  # motion, point

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Sequence[int] | np.ndarray | slice) -> "Outlines":
        return Outlines(self.points[which], self.times[which])

    @property
    def durations(self) -> Floats:
        return self.times[:, -1] - self.times[:, 0]

    @property
    def sizes(self) -> Floats:
        return np.sqrt(np.sum(self.points**2, axis=(1, 2)) / POINTS) + 1e-9

    @cached_property
    def extremes(self) -> Floats:
        """Each joint's least and greatest angle, which no timing changes."""
        return np.column_stack([self.points.min(axis=1), self.points.max(axis=1)])

    def unit_sized(self) -> "Outlines":
        return Outlines(self.points / self.sizes[:, None, None], self.times)


def outline(motions: Sequence[Floats], tick: float) -> Outlines:
    """Each motion is an array of poses, one tick apart."""
    points, times = [], []
    for poses in motions:
        moves = np.where(only_jitter(poses), 0, poses - poses[0])
        power = moves.var(axis=0)
        moves = moves * power / (power + _MINOR_JOINT**2 * power.max() + 1e-18)
        start, stop = _departure(moves), len(poses) - 1 - _departure(moves[::-1] - moves[-1])
        length = max(stop - start, 1)
        steps = start + length * np.linspace(-_MARGIN, 1 + _MARGIN, POINTS)
        points.append(between_rows(moves, steps))
        times.append(steps * tick)
    return Outlines(np.array(points), np.array(times))


def between_rows(rows: Floats, places: Floats) -> Floats:
    """Rows at fractional indices. The first and last hold beyond the ends."""
    places = np.clip(places, 0, len(rows) - 1)
    below = places.astype(int)
    above = np.minimum(below + 1, len(rows) - 1)
    return rows[below] + (places - below)[:, None] * (rows[above] - rows[below])


def shape_distances(first: Outlines, second: Outlines) -> Floats:
    """Pair by pair, or one against many: 0 for the same path, and about 1.4 for the other arm."""
    return np.sqrt(np.concatenate([costs[-1, :, -1] for costs in _in_batches(first, second)]) / POINTS)


def distances(first: Outlines, second: Outlines) -> Floats:
    """As `shape_distances`, with tempo: the same path in two thirds of the time is 0.28 away."""
    tempo = np.log(first.durations / second.durations)
    return np.hypot(shape_distances(first, second), _TEMPO_WEIGHT * tempo)


def matching_points(reference: Outlines, others: Outlines) -> Floats:
    """For each of `others`, its fractional point that matches each point of the one reference."""
    path = np.concatenate([_cheapest_path(costs) for costs in _in_batches(reference, others)])
    # Whole steps are jerky. Smoothing the departure from an even pace keeps the path rising.
    even = np.arange(POINTS)
    blur = np.exp(-0.5 * ((even[:, None] - even) / 2.5) ** 2)
    return np.maximum.accumulate(even + (path - even) @ (blur / blur.sum(axis=0)), axis=1)


def gather(outlines: Outlines, tolerance: float, tempo: bool) -> list[np.ndarray]:
    """Groups of indices, each within `tolerance` of its first member."""
    measure = distances if tempo else shape_distances
    left, groups = np.arange(len(outlines)), []
    while len(left):
        # Warping is dear, and only motions with like extremes can be near.
        rough = np.linalg.norm(outlines.extremes[left] - outlines.extremes[left[0]], axis=1)
        near = rough <= 3 * tolerance * np.linalg.norm(outlines.extremes[left[0]])
        near[near] = measure(outlines[left[:1]], outlines[left[near]]) <= tolerance
        near[0] = True
        groups.append(left[near])
        left = left[~near]
    return groups


def _departure(moves: Floats) -> float:
    away = np.linalg.norm(moves, axis=1)
    threshold = _UNDER_WAY * away.max()
    step = int(np.argmax(away > threshold))
    return step - float((away[step] - threshold) / (away[step] - away[step - 1])) if step else 0.0


def _cheapest_path(costs: np.ndarray) -> np.ndarray:
    each = np.arange(costs.shape[1])
    path = np.full((len(each), POINTS), POINTS - 1)
    for point in range(POINTS - 1, 0, -1):
        options = path[:, point, None] - np.arange(3)
        totals = costs[point - 1, each[:, None], options + 2] + np.array([_WARP_COST, 0, _WARP_COST])
        path[:, point - 1] = options[each, totals.argmin(axis=1)]
    return path


def _in_batches(first: Outlines, second: Outlines) -> Iterator[np.ndarray]:
    for start in range(0, max(len(first), len(second)), _BATCH):
        yield _warp_costs(
            *(side if len(side) == 1 else side[start : start + _BATCH] for side in (first, second))
        )


def _warp_costs(first: Outlines, second: Outlines) -> np.ndarray:
    """Dynamic time warping, by point of `first`, pair, and 2 + point of `second`.

    Each point of `first` moves on by 0, 1 or 2 points of `second`, so a whole row is one array operation.
    """
    gaps = _squared_gaps(first.points.astype(np.float32), second.points.astype(np.float32))
    gaps /= np.maximum(first.sizes, second.sizes).astype(np.float32)[:, None, None] ** 2
    costs = np.full((POINTS, len(gaps), POINTS + 2), np.inf, np.float32)
    costs[0, :, 2] = gaps[:, 0, 0]
    for point in range(1, POINTS):
        last = costs[point - 1]
        uneven = np.minimum(last[:, 2:], last[:, :-2]) + _WARP_COST
        costs[point, :, 2:] = gaps[:, point] + np.minimum(last[:, 1:-1], uneven)
    return costs


def _squared_gaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """From each point of `a` to the stretch of path around each point of `b`, since points never coincide."""
    course = np.gradient(b, axis=1)
    stride = np.sum(course * course, axis=2)[:, None, :] + np.float32(1e-20)
    along = a @ course.transpose(0, 2, 1) - np.sum(b * course, axis=2)[:, None, :]
    slide = np.clip(along / stride, -0.5, 0.5)
    gaps = (
        np.sum(a * a, axis=2)[:, :, None] + np.sum(b * b, axis=2)[:, None, :] - 2 * a @ b.transpose(0, 2, 1)
    )
    return np.maximum(gaps - slide * (2 * along - slide * stride), 0)
