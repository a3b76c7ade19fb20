"""A way between two poses where no simple one is clear: two random trees that grow until they meet."""

from collections.abc import Callable

import numpy as np

from linkbot.values.episode import Floats

_STRIDE = 0.4  # radians
_TURNED = 0.25  # the share of the joints
_ROUNDS = 1500

Clear = Callable[[Floats, Floats], bool]


def find_way(start: Floats, goal: Floats, low: Floats, high: Floats, clear: Clear) -> list[Floats] | None:
    """The poses after `start`, up to `goal`, between which the straight lines are `clear` (RRT-Connect)."""
    if clear(start, goal):
        return [goal]
    random = np.random.default_rng(0)
    out, back = _Tree(start, clear), _Tree(goal, lambda near, far: clear(far, near))
    for number in range(_ROUNDS):
        first, second = (out, back) if number % 2 else (back, out)
        tip = first.grow(first.goal(random, low, high), strides=5)
        if np.array_equal(second.grow(tip, strides=50), tip):
            return _shortened([*out.branch(tip)[::-1], *back.branch(tip)[1:]], clear)
    return None


class _Tree:
    def __init__(self, root: Floats, clear: Clear) -> None:
        self._poses, self._parents, self._clear = root[None], [-1], clear

    def goal(self, random: np.random.Generator, low: Floats, high: Floats) -> Floats:
        """One of its poses with a few joints turned: with all turned, something nearly always hits."""
        turned = random.random(len(low)) < _TURNED
        return np.where(turned, random.uniform(low, high), random.choice(self._poses))

    def grow(self, towards: Floats, strides: int) -> Floats:
        """Returns how far it came."""
        node = self._nearest(towards)
        for _ in range(strides):
            way = towards - self._poses[node]
            length = np.linalg.norm(way)
            pose = towards if length <= _STRIDE else self._poses[node] + way * _STRIDE / length
            if length == 0 or not self._clear(self._poses[node], pose):
                break
            self._poses = np.vstack([self._poses, pose])
            self._parents.append(node)
            node = len(self._parents) - 1
        reached: Floats = self._poses[node]
        return reached

    def branch(self, tip: Floats) -> list[Floats]:
        """From a pose of the tree to its root."""
        nodes = [self._nearest(tip)]
        while nodes[-1]:
            nodes.append(self._parents[nodes[-1]])
        return list(self._poses[nodes])

    def _nearest(self, pose: Floats) -> int:
        return int(np.square(self._poses - pose).sum(axis=1).argmin())


def _shortened(way: list[Floats], clear: Clear) -> list[Floats]:
    kept, at = [], 0
    while at < len(way) - 1:
        at = next((to for to in range(len(way) - 1, at + 1, -1) if clear(way[at], way[to])), at + 1)
        kept.append(way[at])
    return kept
