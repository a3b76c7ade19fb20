"""The readout that says which of two actions is done first.

It is wired straight to the glue words at the edges of the two clauses. A few of them ("before", "but first")
decide everything, and from a small corpus they are found far better there than in a reservoir's mixture.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from linkbot.grammar.alignment import Action
from linkbot.grammar.readout import ZERO, Choices, fit
from linkbot.values.words import Words

_REACH = 2  # actions further apart are ordered only through those between them
_MOST_PAIRS = 4000
_PENALTY = 0.1

Cues = dict[str, float]


@dataclass
class Ordering:
    weights: dict[str, float] = field(default_factory=dict)  # by cue, in favour of the order as said

    def arrange(self, words: Words, actions: Sequence[Action]) -> tuple[list[int], float]:
        """For actions in the order of their anchors: their order of execution, and its log-probability."""
        cost = np.tril(np.full((len(actions),) * 2, 0.01), -1).tolist()  # of doing a before b
        for a, b, cues in _pairs(words, actions):
            if known := [self.weights[cue] * value for cue, value in cues.items() if cue in self.weights]:
                odds = max(-30.0, min(sum(known), 30.0))
                cost[a][b], cost[b][a] = math.log1p(math.exp(-odds)), math.log1p(math.exp(odds))
        order: list[int] = []
        for new in range(len(actions)):
            costs = [
                sum(cost[old][new] for old in order[:at]) + sum(cost[new][old] for old in order[at:])
                for at in range(len(order) + 1)
            ]
            order.insert(costs.index(min(costs)), new)
        return order, -sum(cost[a][b] for a, b in itertools.combinations(order, 2))

    def train(self, sentences: Iterable[tuple[Words, Sequence[Action]]]) -> None:
        names, states, choices = _table(sentences)
        scale = np.ones(len(names), np.float32)
        # Refitting with each cue scaled by its last weight leaves a few strong cues, not many weak ones.
        for _ in range(4):
            weights = (
                fit(np.zeros((1, len(names)), np.float32), states * scale, choices, _PENALTY, 60)[0] * scale
            )
            scale = np.sqrt(abs(weights) + 0.1)
        self.weights = {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}

    def refine(self, sentences: Iterable[tuple[Words, Sequence[Action]]]) -> None:
        """New cues move freely, and known ones hardly."""
        names, states, choices = _table(sentences)
        scale = np.array([0.2 if name in self.weights else 1 for name in names], np.float32)
        start = np.array([[self.weights.get(name, 0) for name in names]], np.float32) / scale
        weights = fit(start, states * scale, choices, _PENALTY, 20)[0] * scale
        self.weights.update(zip(names, weights.tolist(), strict=True))


def _table(sentences: Iterable[tuple[Words, Sequence[Action]]]) -> tuple[list[str], np.ndarray, Choices]:
    """The cues of each distinct pair, and whether it was done as said."""
    counts: Counter[tuple[tuple[tuple[str, float], ...], bool]] = Counter()
    for words, actions in sentences:
        turns = sorted(range(len(actions)), key=lambda turn: actions[turn].anchor)
        for a, b, cues in _pairs(words, [actions[turn] for turn in turns]):
            counts[tuple(cues.items()), turns[a] < turns[b]] += 1
    pairs = counts.most_common(_MOST_PAIRS)
    columns: dict[str, int] = {}
    cells = [
        (row, columns.setdefault(cue, len(columns)), value)
        for row, ((listed, _), _) in enumerate(pairs)
        for cue, value in listed
    ]
    states, choices = np.zeros((len(pairs), len(columns)), np.float32), Choices()
    for row, column, value in cells:
        states[row, column] = value
    for row, ((_, as_said), count) in enumerate(pairs):
        choices.add((ZERO, row), as_said, count)
    return list(columns), states, choices


def _pairs(words: Words, actions: Sequence[Action]) -> Iterator[tuple[int, int, Cues]]:
    if len(actions) < 2:
        return
    owners = {at: index for index, action in enumerate(actions) for at in action.places.values()}
    for at in owners:  # a shared word belongs to the nearest action
        sharers = (index for index, action in enumerate(actions) if at in action.places.values())
        owners[at] = min(sharers, key=lambda index: abs(actions[index].anchor - at))
    spans = [[at for at in sorted(owners) if owners[at] == index] for index in range(len(actions))]

    def glue(start: int, step: int) -> list[str]:
        run = range(start + step, len(words) if step > 0 else -1, step)
        return [words[at] for at in itertools.takewhile(lambda at: at not in owners, run)][::step]

    leads = [_grams(glue(span[0], -1)) for span in spans]
    for a, b in itertools.combinations(range(len(actions)), 2):
        if b - a > _REACH or actions[a].symbols == actions[b].symbols:
            continue
        inside = [
            [(words[at], 1.0) for at in range(spans[n][0], spans[n][-1]) if at not in owners] for n in (a, b)
        ]
        # "Before" delays the clause that it leads, whether that is said first or second.
        groups = (
            [
                ("leads", leads[b], 1.0),
                ("leads", leads[a], -1.0),
                ("joins", leads[b], 1.0),
                ("opens" if a == 0 else "went before", leads[a], 1.0),
                ("closes", _grams(glue(spans[b][-1], 1)), 0.3),
                ("inside", inside[0], -0.3),
                ("inside", inside[1], 0.3),
            ]
            if b - a == 1
            else [(f"far {n - a}", leads[n], 0.7) for n in range(a, b + 1)]
        )
        cues: Cues = defaultdict(float, {f"{b - a} apart": 2.0})
        for place, grams, share in groups:
            for gram, value in grams:
                cues[f"{place}: {gram}"] += share * value
        yield a, b, cues


def _grams(words: Sequence[str]) -> list[tuple[str, float]]:
    pairs = itertools.pairwise(["<", *words, ">"])
    return [(word, 1.0) for word in dict.fromkeys(words)] + [(" ".join(pair), 0.5) for pair in pairs]
