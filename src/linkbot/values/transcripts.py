"""A recogniser's alternatives for one utterance, and how an event carries them."""

import math
from collections.abc import Mapping
from contextlib import suppress

from linkbot.values.words import Words, split_words

MOST_ALTERNATIVES = 12

Alternatives = Mapping[Words, float]  # each transcript with its log-probability, the likeliest first


def write_alternatives(alternatives: Alternatives) -> str:
    return "\n".join(f"{score:.2f} {' '.join(words)}" for words, score in alternatives.items())


def read_alternatives(text: str) -> Alternatives:
    """A line that does not begin with a score is left out."""
    found = {}
    for line in text.splitlines()[:MOST_ALTERNATIVES]:
        score, _, sentence = line.partition(" ")
        with suppress(ValueError):
            if math.isfinite(float(score)) and (words := split_words(sentence)):
                found[words] = float(score)
    return found
