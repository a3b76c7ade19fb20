"""Pairs the sentences of a replay with those that were expected."""

from collections.abc import Sequence

import numpy as np

from linkbot.values.words import split_words


def align(first: Sequence[str], second: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Pairs of indices, in order, with the fewest sentences missing, added or changed."""
    codes: dict[tuple[str, ...], int] = {}
    ours, theirs = (
        [codes.setdefault(split_words(text), len(codes)) for text in side] for side in (first, second)
    )
    if ours == theirs:
        return [(index, index) for index in range(len(ours))]
    steps = np.arange(len(theirs) + 1, dtype=np.int32)
    costs = np.tile(steps, (len(ours) + 1, 1))
    for row, code in enumerate(ours, 1):
        costs[row, 0] = row
        costs[row, 1:] = np.minimum(costs[row - 1, 1:] + 1, costs[row - 1, :-1] + np.not_equal(theirs, code))
        costs[row] = np.minimum.accumulate(costs[row] - steps) + steps
    pairs: list[tuple[int | None, int | None]] = []
    row, column = len(ours), len(theirs)
    while row or column:
        if (
            row
            and column
            and costs[row, column] == costs[row - 1, column - 1] + (ours[row - 1] != theirs[column - 1])
        ):
            row, column = row - 1, column - 1
            pairs.append((row, column))
        elif row and costs[row, column] == costs[row - 1, column] + 1:
            row -= 1
            pairs.append((row, None))
        else:
            column -= 1
            pairs.append((None, column))
    return pairs[::-1]
