"""Probabilities from counts, by Witten and Bell's interpolation."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from linkbot.values.words import Words

USUAL_COST = 4.5  # nats a word; unless it is given back, half a sentence beats the whole
_ALL_WORDS = 20_000  # among which a word that was never taught is one
_CAUTION = 2.0  # Witten and Bell have 1, for text that repeats itself less than patterns do

Observation = tuple[str, Sequence[Words]]  # an outcome and its contexts, from the widest to the narrowest


class Ngrams:
    def __init__(self, observations: Iterable[Observation]) -> None:
        counts: dict[Words, Counter[str]] = defaultdict(Counter)
        for outcome, contexts in observations:
            for context in contexts:
                counts[context][outcome] += 1
        self._counts = {context: (seen, seen.total()) for context, seen in counts.items()}

    def log_probability(self, observations: Iterable[Observation]) -> float:
        result = 0.0
        for outcome, contexts in observations:
            chance = 1 / _ALL_WORDS
            for seen, total in filter(None, map(self._counts.get, contexts)):
                novelty = _CAUTION * len(seen)
                chance = (seen[outcome] + novelty * chance) / (total + novelty)
            result += math.log(chance)
        return result
