"""Constructions that someone taught and confirmed. They outrank what the readouts make of a sentence.

One example cannot outweigh a thousand in a readout without harming the rest, and a correction has to hold
at once. So a lesson is kept as well, with its arguments open to any word of the same kind.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from linkbot.grammar.alignment import FIRST, mentions_in
from linkbot.grammar.lexicon import GLUE, Lexicon
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words


@dataclass(frozen=True)
class Construction:
    example: Example
    open: dict[int, str]  # by position: the argument said there, which another may replace

    def meaning_of(self, words: Words, lexicon: Lexicon) -> Meaning | None:
        taught = self.example.words
        if len(words) != len(taught):
            return None
        swaps: dict[str, str] = {}
        for at, (word, own) in enumerate(zip(words, taught, strict=True)):
            if at not in self.open:
                if word != own:
                    return None
                continue
            old = self.open[at]
            if word != own and (word not in lexicon.senses or lexicon.token(word).kind == GLUE):
                return None
            new = old if word == own else lexicon.sense(word)[0]
            if swaps.setdefault(old, new) != new or not _alike(old, new, lexicon):
                return None
        return _swapped(self.example.meaning, swaps)

    def words_for(self, meaning: Meaning, lexicon: Lexicon) -> Words | None:
        taught = self.example.meaning
        if [p.name for p in meaning.predicates] != [p.name for p in taught.predicates]:
            return None
        pairs = zip(_arguments(taught), _arguments(meaning), strict=False)
        swaps = {old: new for old, new in pairs if old != new and old in self.open.values()}
        if _swapped(taught, swaps) != meaning:
            return None
        said = {at: lexicon.words_for(swaps[old])[0] for at, old in self.open.items() if old in swaps}
        return tuple(said.get(at, word) for at, word in enumerate(self.example.words))


def construction_of(example: Example, lexicon: Lexicon) -> Construction:
    links = {word: lexicon.senses[word] for word in example.words if lexicon.use(word) >= 0.4}
    mentions = mentions_in(example, links)
    return Construction(example, {at: s for s in _arguments(example.meaning) for at in mentions.get(s, ())})


class Lessons:
    def __init__(self, constructions: Sequence[Construction] = ()) -> None:
        self._by_words = {construction.example.words: construction for construction in constructions}

    def __iter__(self) -> Iterator[Construction]:
        return iter(self._by_words.values())

    def add(self, construction: Construction) -> None:
        self._by_words.pop(construction.example.words, None)
        self._by_words[construction.example.words] = construction

    def meaning_of(self, words: Words, lexicon: Lexicon) -> Meaning | None:
        if words in self._by_words:
            return self._by_words[words].example.meaning
        return next(filter(None, (c.meaning_of(words, lexicon) for c in self._newest_first())), None)

    def sentences_for(self, meaning: Meaning, lexicon: Lexicon) -> Iterator[Words]:
        return filter(None, (c.words_for(meaning, lexicon) for c in self._newest_first()))

    def _newest_first(self) -> Iterator[Construction]:
        return (construction for construction in reversed(self._by_words.values()) if construction.open)


def _arguments(meaning: Meaning) -> list[str]:
    return [argument for predicate in meaning.predicates for argument in predicate.arguments]


def _alike(old: str, new: str, lexicon: Lexicon) -> bool:
    if old == new:
        return True
    usual, offered = lexicon.usual_slots(old), lexicon.usual_slots(new)
    return any(slot >= FIRST and slot in offered for slot in usual)


def _swapped(meaning: Meaning, swaps: dict[str, str]) -> Meaning:
    return Meaning(
        tuple(replace(p, arguments=tuple(swaps.get(a, a) for a in p.arguments)) for p in meaning.predicates)
    )
