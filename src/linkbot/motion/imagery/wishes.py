"""Sentences that are to be imagined, and the demonstrated sentences that each is made of."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from linkbot.motion.limits import MAX_SENTENCE
from linkbot.values.errors import LinkbotError
from linkbot.values.words import Words, split_words

MAX_WISHES = 32
SLOWEST, FASTEST = 0.2, 5.0

_PACE = re.compile(r"(?<!\S)(?:[x*\u00d7]\s*(-?[\d.,]+)|(-?[\d.,]+)\s*[x\u00d7])\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Wish:
    words: Words
    parts: tuple[Words, ...]  # demonstrated sentences, whose motions run at once
    pace: float = 1.0  # times the usual speed of the demonstrations


def parse_wish(text: str, shown: Collection[Words]) -> Wish:
    """`throw left` is made of its own words. `throw fast = throw x3` names its parts and its pace."""
    name, _, recipe = text.partition("=")
    words, pace = split_words(name), 1.0
    if match := _PACE.search(recipe):
        recipe, number = recipe[: match.start()], (match[1] or match[2]).replace(",", ".")
        pace = float(number) if re.fullmatch(r"\d*\.?\d+", number) else 0
    made_of = split_words(recipe) if "=" in text else words
    if not (0 < len(words) <= MAX_SENTENCE and 0 < len(made_of) <= MAX_SENTENCE):
        raise LinkbotError(f"Cannot imagine '{text}'; write it as 'throw left' or 'throw fast = throw x3'.")
    if not SLOWEST <= pace <= FASTEST:
        raise LinkbotError(f"Cannot imagine '{text}'; give a pace from x{SLOWEST:g} to x{FASTEST:g}.")
    if words in shown:
        raise LinkbotError(f"'{' '.join(words)}' was demonstrated; imagine it under another name.")
    if not (parts := _split(made_of, shown)):
        example = " ".join(min(shown, key=lambda sentence: (sentence[0] != made_of[0], sentence)))
        raise LinkbotError(
            f"'{' '.join(made_of)}' is not made of demonstrated sentences; "
            f"say what it is, as in '{' '.join(words)} = {example} x2'."
        )
    return Wish(words, parts, pace)


def _split(words: Words, shown: Collection[Words]) -> tuple[Words, ...]:
    """The fewest demonstrated sentences that make up these words in a row; none if there is no way."""

    @cache
    def from_word(start: int) -> tuple[Words, ...]:
        if words[start:] in shown:
            return (words[start:],)
        ways = [
            (words[start:end], *from_word(end))
            for end in range(start + 1, len(words))
            if words[start:end] in shown and from_word(end)
        ]
        return min(ways, key=len, default=())

    return from_word(0)
