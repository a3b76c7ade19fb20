"""The gate: from a sentence to its meaning, through taught words only. Each core has its reader."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from linkbot.dialogue.forms import Forms
from linkbot.dialogue.lexicon import Lexicon, UnknownWordError, bare_meaning, bare_words
from linkbot.grammar.frames.spans import tokenise
from linkbot.values.errors import RefusalError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words, split_words

if TYPE_CHECKING:
    from linkbot.grammar.model import Form, Grammar

NO_SENSE = "I know those words, but not as a command."

_PLAUSIBLE = 0.5
_MISSING_WORD = -10.0  # the fit of a command that leaves a slot empty


@dataclass(frozen=True)
class Reading:
    meaning: Meaning
    sure: bool = True
    fit: float = field(default=0.0, compare=False)  # see Grammar.fit


class Reader(Protocol):
    @property
    def sentences(self) -> Sequence[Words]:
        """Everything it was taught, for the recogniser."""

    def read(self, words: Words) -> Reading:
        """Raises RefusalError for a word never taught, or a sentence that means nothing."""

    def learn(self, examples: Sequence[Example]) -> None: ...

    def phrase(self, meaning: Meaning, form: "Form" = "canonical") -> str:
        """A sentence that it would read back as this meaning; empty if it finds none."""


class MotionReader:
    """For the mtrnn core: strips a sentence down to the words that the network was taught."""

    def __init__(self, forms: Forms, lexicon: Lexicon, corpus: Sequence[Example]) -> None:
        # Copies, since a reader is thrown away with what it learned when a lesson is forgotten.
        self._forms, self._lexicon = copy.deepcopy((forms, lexicon))
        self._lessons: dict[Words, Meaning] = {}
        known = self._lexicon.words
        usable = [example for example in corpus if known.issuperset(example.words)]
        for example in usable:
            self._forms.learn_order(self._lexicon.content(example.words), bare_words(example.meaning))
        # Single words are answers to questions.
        self.sentences = [
            *self._forms.sentences,
            *(example.words for example in usable),
            *((word,) for word in sorted(known)),
        ]

    def read(self, words: Words) -> Reading:
        if words in self._lessons:
            return Reading(self._lessons[words])
        content = self._lexicon.content(words)
        whole = self._forms.whole(content)
        completions = {} if whole else self._forms.completions(content)
        if not self._lexicon.fillers_fit(words) or not (whole or completions):
            raise RefusalError(NO_SENSE)
        if whole:
            return Reading(bare_meaning(whole))
        # Put what was said in the network's order, so that the dialogue can ask for the rest.
        missing, completed = next(iter(completions.items()))
        gap = completed.index(missing)
        return Reading(bare_meaning(completed[:gap] + completed[gap + 1 :]), fit=_MISSING_WORD)

    def learn(self, examples: Sequence[Example]) -> None:
        for example in examples:
            self._lessons[example.words] = example.meaning
            self._lexicon.learn(example)
            self.sentences.append(example.words)

    def phrase(self, meaning: Meaning, form: "Form" = "canonical") -> str:
        return str(meaning)


class GrammarReader:
    """For the esn core, and for describing scenes."""

    def __init__(self, grammar: "Grammar") -> None:
        self.grammar = grammar

    @property
    def sentences(self) -> Sequence[Words]:
        return self.grammar.sentences

    def read(self, words: Words) -> Reading:
        understanding = self.grammar.understand(words)
        # A new word inside a phrase may be a new thing, and worth a question. Elsewhere it may be "don't".
        guess = understanding.meaning if understanding.confidence >= _PLAUSIBLE else None
        frames = [predicate for predicate in guess.predicates if predicate.is_frame] if guess else []
        phrased = split_words(" ".join(value for frame in frames for value in frame.arguments))
        if unknown := [word for word in understanding.unknown if word not in tokenise(phrased)]:
            raise UnknownWordError(unknown)
        if understanding.meaning is None:
            raise RefusalError(NO_SENSE)
        return Reading(understanding.meaning, understanding.sure, self.grammar.fit(words))

    def learn(self, examples: Sequence[Example]) -> None:
        if examples:
            self.grammar.learn_all(examples)

    def phrase(self, meaning: Meaning, form: "Form" = "canonical") -> str:
        return " ".join(self.grammar.phrase(meaning, form) or ())


def plainly(meaning: Meaning) -> str:
    """A meaning in its own words, which no lesson changes."""
    said = (" ".join((p.name.lower(), *p.arguments)) if p.is_frame else str(p) for p in meaning.predicates)
    return ", then ".join(said).replace("_", " ")
