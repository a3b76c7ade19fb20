"""How well a frame, its roles and their words go together, from how often they did in the corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from linkbot.grammar.frames.spans import Parse
from linkbot.values.words import Words

_ALL_WORDS = 20_000  # among which a word that was never taught is one
_EDGE = ""
_CAUTION = 2.0  # Witten and Bell have 1, for text that repeats itself less than patterns do


class Company:
    """An interpolated n-gram model of a sentence, in which each word also depends on its frame and role."""

    def __init__(self, parses: Iterable[Parse]) -> None:
        self._counts: dict[Words, Counter[str]] = defaultdict(Counter)
        for outcome, contexts in (event for parse in parses for event in _events(parse)):
            for context in contexts:
                self._counts[context][outcome] += 1

    def log_probability(self, parse: Parse) -> float:
        total = 0.0
        for outcome, contexts in _events(parse):
            chance = 1 / _ALL_WORDS
            for seen in filter(None, map(self._counts.get, contexts)):
                novelty = _CAUTION * len(seen)
                chance = (seen[outcome] + novelty * chance) / (seen.total() + novelty)
            total += math.log(chance)
        return total


def _events(parse: Parse) -> Iterator[tuple[str, list[Words]]]:
    """What part comes next, then its word; each with what it depends on, from the least to the most."""
    parts = [("", "aside")] * len(parse.tokens)
    for frame in parse.frames:
        for span in frame.spans:
            parts[span.start : span.end] = [(frame.name, span.role)] * (span.end - span.start)
        parts[frame.verb] = frame.name, "verb"
    before, word_before = (_EDGE, _EDGE), _EDGE
    for part, word in zip((*parts, (_EDGE, _EDGE)), (*parse.tokens, _EDGE), strict=True):
        name, role = part
        step = "on" if part == before else role if name == before[0] else f"{name} {role}"
        yield step, [("step",), ("step", word_before), ("step", word_before, *before)]
        if word:
            contexts = [("word",), ("role", role), ("pair", word_before), ("role", role, word_before)]
            yield word, [*contexts, ("frame", name, role, word_before)]
        before, word_before = part, word
