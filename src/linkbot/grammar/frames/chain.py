"""A linear-chain CRF over the words of a sentence. Each frame has its own block of states."""

from collections.abc import Sequence

import numpy as np

from linkbot.grammar.frames.spans import Frame, Span

OUTSIDE, BEGINS, INSIDE = range(3)
NEVER = -1e4


class States:
    """For each frame: outside every argument, and at the beginning or inside of each of its roles."""

    def __init__(self, roles: dict[str, list[str]]) -> None:
        self.roles, self.frames = roles, list(roles)
        self.states = [
            (frame, role, tag)
            for frame, names in roles.items()
            for role, tag in [("", OUTSIDE), *((name, tag) for name in names for tag in (BEGINS, INSIDE))]
        ]
        self._numbers = {state: number for number, state in enumerate(self.states)}
        self.frame_of = np.array([self.frames.index(frame) for frame, _, _ in self.states])
        self.tags = np.array([tag for _, _, tag in self.states])
        roles_of = np.array([role for _, role, _ in self.states])
        self.allowed = (self.frame_of[:, None] == self.frame_of) & (
            (self.tags != INSIDE) | (roles_of[:, None] == roles_of)
        )
        # Frames share what they learn of a tag, and of a role: a Goal looks alike in all of them.
        shared = [("", tag) for tag in range(3)] + sorted({(r, tag) for _, r, tag in self.states if r})
        self.sharing = np.array(
            [[tag == t and role in ("", r) for _, r, t in self.states] for role, tag in shared], np.float32
        )

    def has(self, frame: Frame) -> bool:
        return frame.name in self.roles and all(span.role in self.roles[frame.name] for span in frame.spans)

    def path(self, frame: Frame, length: int) -> np.ndarray:
        path = np.full(length, self._numbers[frame.name, "", OUTSIDE])
        for span in frame.spans:
            path[span.start : span.end] = self._numbers[frame.name, span.role, INSIDE]
            path[span.start] = self._numbers[frame.name, span.role, BEGINS]
        return path

    def frame(self, path: Sequence[int], verb: int) -> Frame:
        spans: list[Span] = []
        for at, (_, role, tag) in enumerate(self.states[state] for state in path):
            if tag != OUTSIDE:
                spans.append(Span(role, at if tag == BEGINS else spans.pop().start, at + 1))
        return Frame(self.states[path[0]][0], verb, tuple(spans))


def marginals(
    scores: np.ndarray, lengths: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For chains laid end to end: each state's chance, the expected steps, and each chain's log total."""
    starts = lengths.cumsum() - lengths
    peaks = scores.max(1, keepdims=True)
    forward, moves = np.exp((scores - peaks).astype(np.float64)), np.exp(steps.astype(np.float64))
    emitted, scale = forward.copy(), np.ones((len(scores), 1))
    places = [starts[lengths > step] + step for step in range(lengths.max())]
    for step, rows in enumerate(places):
        reached = emitted[rows] * (forward[rows - 1] @ moves) if step else emitted[rows]
        scale[rows] = reached.sum(1, keepdims=True)
        forward[rows] = reached / scale[rows]
    backward, ahead = np.ones_like(forward), np.zeros_like(forward)
    for rows in places[:0:-1]:
        ahead[rows] = emitted[rows] * backward[rows] / scale[rows]
        backward[rows - 1] = ahead[rows] @ moves.T
    totals = np.add.reduceat(np.log(scale[:, 0]) + peaks[:, 0], starts)
    return forward * backward, forward[:-1].T @ ahead[1:] * moves, totals


def best_path(scores: np.ndarray, steps: np.ndarray) -> tuple[list[int], float]:
    best, sources = scores[0], []
    for row in scores[1:]:
        reached = best[:, None] + steps
        sources.append(reached.argmax(0))
        best = reached.max(0) + row
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1], float(best.max())
