"""Multimodal latent Dirichlet allocation: categories from what is seen, felt and said, with no labels.

Each object is a bag of tokens in each sense. A category has a distribution over each sense's tokens, and an
object a mixture of categories. What was said is one sense like the others, and any may be missing.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

Senses = Mapping[str, np.ndarray]  # for each sense, the count of each token (columns) in each object (rows)

_ALPHA = 0.1  # an object belongs to few categories
_BETA = 0.005
_STARTS, _ROUNDS = 6, 15


@dataclass(frozen=True, eq=False)
class Categories:
    tokens: dict[str, np.ndarray]  # for each sense, each category's chance of each token

    def mixtures(self, senses: Senses) -> np.ndarray:
        """Each object's share of each category, from whichever senses are given."""
        counts, chances = self._joined(senses)
        fits = counts @ np.log(chances.T)
        # Start at the categories that explain the whole object, or each token would go its own way.
        shares = np.exp(fits - fits.max(axis=1, keepdims=True))
        shares *= counts.sum(axis=1, keepdims=True) / shares.sum(axis=1, keepdims=True)
        for _ in range(2):
            weights = np.exp(digamma(shares + _ALPHA))
            shares = weights * (counts / (weights @ chances) @ chances.T)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def expect(self, sense: str, senses: Senses) -> np.ndarray:
        """The chance of each token of one sense, given others: what would be said of what is seen."""
        return np.asarray(self.mixtures(senses) @ self.tokens[sense])

    def _joined(self, senses: Senses) -> tuple[np.ndarray, np.ndarray]:
        return np.hstack(list(senses.values())), np.hstack([self.tokens[sense] for sense in senses])


def form_categories(senses: Senses, count: int) -> Categories:
    """Variational EM from a few seeded starts, of which the likeliest is kept."""
    counts, random = np.hstack(list(senses.values())), np.random.default_rng(0)

    def from_shares(assigned: np.ndarray) -> Categories:
        parts = np.split(assigned + _BETA, np.cumsum([one.shape[1] for one in senses.values()])[:-1], axis=1)
        return Categories(
            {sense: part / part.sum(axis=1, keepdims=True) for sense, part in zip(senses, parts, strict=True)}
        )

    def run() -> tuple[float, Categories]:
        categories = from_shares(counts[_far_apart(np.sqrt(counts), count, random)])
        for _ in range(_ROUNDS):
            mixtures, chances = categories.mixtures(senses), categories._joined(senses)[1]
            categories = from_shares(chances * (mixtures.T @ (counts / (mixtures @ chances))))
        return float((counts * np.log(mixtures @ chances)).sum()), categories

    return max((run() for _ in range(_STARTS)), key=lambda result: result[0])[1]


def _far_apart(points: np.ndarray, count: int, random: np.random.Generator) -> list[int]:
    chosen, nearest = [int(random.integers(len(points)))], np.full(len(points), np.inf)
    while len(chosen) < min(count, len(points)):
        nearest = np.minimum(nearest, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(int(np.argmax(nearest * random.uniform(0.7, 1, len(points)))))
    return chosen


def tokens_of(values: np.ndarray, reach: float, blur: float) -> np.ndarray:
    """Each column's value as one token, shared between neighbouring steps from -`reach` to `reach`."""
    steps = np.linspace(-reach, reach, round(2 * reach / blur) + 1)
    near = np.exp(-0.5 * ((np.clip(values, -reach, reach)[..., None] - steps) / blur) ** 2)
    return np.asarray(near / near.sum(axis=-1, keepdims=True)).reshape(len(values), -1)
