"""Synonyms and filler words, learned from a corpus of everyday sentences and their bare forms."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import Words


class UnknownWordError(RefusalError):
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        super().__init__(f'I do not know the word "{words[0]}".')


def bare_words(meaning: Meaning) -> Words:
    return tuple(word for predicate in meaning.predicates for word in (predicate.name, *predicate.arguments))


def arguments(meaning: Meaning) -> set[str]:
    return {word for predicate in meaning.predicates for word in predicate.arguments}


def bare_meaning(words: Words) -> Meaning:
    return Meaning((Predicate(words[0], words[1:]),))


class Lexicon:
    """What each word stands for in a network's `vocabulary`: one of its words, or nothing."""

    def __init__(self, corpus: Sequence[Example], vocabulary: Collection[str]) -> None:
        senses = _align(corpus)
        self._senses = {word: sense for word, sense in senses.items() if not sense or sense in vocabulary}
        self._senses |= {word: word for word in vocabulary}
        # A filler is dropped only where it was seen: "now hit right" is a command, "hit right now" is not.
        self._filler_places: dict[str, set[str]] = defaultdict(set)
        for example in corpus:
            for word, place in zip(
                example.words, _places([senses[word] for word in example.words]), strict=True
            ):
                self._filler_places[word].add(place)

    @property
    def words(self) -> set[str]:
        return set(self._senses)

    def content(self, words: Words) -> Words:
        """The network's words among these, in the order said."""
        if unknown := [word for word in words if word not in self._senses]:
            raise UnknownWordError(unknown)
        return tuple(sense for word in words if (sense := self._senses[word]))

    def fillers_fit(self, words: Words) -> bool:
        senses = [self._senses[word] for word in words]
        return all(
            sense or place in self._filler_places[word]
            for word, sense, place in zip(words, senses, _places(senses), strict=True)
        )

    def learn(self, example: Example) -> None:
        """Take a synonym from a lesson with one new word and one unexplained one.

        A lesson never adds a filler, since the word that it would drop may be "don't".
        """
        new = [word for word in example.words if word not in self._senses]
        said = [self._senses.get(word) for word in example.words if self._senses.get(word)]
        meant = bare_words(example.meaning)
        missing = [word for word in meant if word not in said]
        if len(new) == len(missing) == 1 and len(said) == len(meant) - 1 and missing[0] in self._senses:
            self._senses[new[0]] = missing[0]


def _align(corpus: Sequence[Example]) -> dict[str, str]:
    """Solve, by least squares, for the senses that turn each sentence's word counts into its meaning's."""
    said = sorted({word for example in corpus for word in example.words})
    meant = sorted({word for example in corpus for word in bare_words(example.meaning)})
    said_counts = np.array([[example.words.count(word) for word in said] for example in corpus], dtype=float)
    meant_counts = np.array(
        [[bare_words(example.meaning).count(word) for word in meant] for example in corpus]
    )
    links = np.linalg.lstsq(said_counts, meant_counts, rcond=None)[0] > 0.5
    if len(wrong := np.flatnonzero((said_counts @ links != meant_counts).any(axis=1))):
        raise LinkbotError(
            f"The corpus does not show what each word of '{' '.join(corpus[wrong[0]].words)}' stands for; "
            "add lines that use its new words one at a time."
        )
    return {word: meant[row.argmax()] if row.any() else "" for word, row in zip(said, links, strict=True)}


def _places(senses: Sequence[str]) -> list[str]:
    """Whether each word stands before the first content word, or after it."""
    return ["after" if any(senses[:index]) else "before" for index in range(len(senses))]
