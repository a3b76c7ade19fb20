"""What a grammar offers, whichever network is behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

Form = Literal["canonical", "noncanonical"]
FORMS: tuple[Form, ...] = ("canonical", "noncanonical")

Preset = Literal["tuned", "paper", "frames"]  # a corpus of phrases turns "tuned" into "frames"
PRESETS: tuple[Preset, ...] = ("tuned", "paper")

MAX_WORDS = 400
MAX_ACTIONS = 100


@dataclass(frozen=True)
class Understanding:
    meaning: Meaning | None  # the best guess
    confidence: float = 0.0  # the chance that it is right
    unknown: Words = ()  # words that were never taught
    doubt: str = ""  # why the robot must ask or refuse; empty where it may act

    @property
    def sure(self) -> bool:
        """Whether the robot may act at once."""
        return self.meaning is not None and not self.unknown and not self.doubt


@dataclass(frozen=True)
class Activity:
    """Readout activity through a sentence: by panel and label, one value for each step."""

    steps: Words
    panels: dict[str, dict[str, np.ndarray]]


class Grammar(ABC):
    preset: ClassVar[Preset]

    def __init__(self, seed: int, examples: Callable[[], list[Example]]) -> None:
        """`examples` is called when they are first needed: parsing does without them."""
        self.seed = seed
        self._examples = examples

    @cached_property
    def examples(self) -> list[Example]:
        """All that was taught, the corpus first."""
        return self._examples()

    @property
    def sentences(self) -> tuple[Words, ...]:
        return tuple(dict.fromkeys(example.words for example in self.examples))

    @property
    @abstractmethod
    def vocabulary(self) -> Words: ...

    @property
    @abstractmethod
    def idioms(self) -> list[Example]:
        """The examples whose words do not spell out their meaning, so that the network cannot learn them."""

    @abstractmethod
    def understand(self, words: Words) -> Understanding: ...

    @abstractmethod
    def learn(self, example: Example) -> None:
        """One more sentence, in place. It overrides what the sentence meant before."""

    @abstractmethod
    def phrase(self, meaning: Meaning, form: Form = "canonical") -> Words | None:
        """A sentence in that form which parses back to the meaning, if there is one."""

    @abstractmethod
    def listening(self, words: Words) -> Activity:
        """The comprehension readout after each word."""

    @abstractmethod
    def speaking(self, meaning: Meaning, form: Form = "canonical") -> Activity | None:
        """The production readout at each step."""

    def fit(self, words: Words) -> float:
        """How well the action and its arguments go together, as a log-probability; 0 where all do."""
        return 0.0

    def guesses(self, words: Words) -> list[Understanding]:
        """The running guess: what is understood after each word."""
        return [self.understand(words[:count]) for count in range(1, len(words) + 1)]

    def learn_all(self, examples: Iterable[Example]) -> None:
        for example in examples:
            self.learn(example)


def check_size(example: Example) -> None:
    if not (0 < len(example.words) <= MAX_WORDS and 0 < len(example.meaning.predicates) <= MAX_ACTIONS):
        raise LinkbotError(
            f'The example "{" ".join(example.words[:8])}" must have 1 to {MAX_WORDS} words and 1 to '
            f"{MAX_ACTIONS} predicates; split it."
        )


def is_canonical(form: Form) -> bool:
    if form not in FORMS:
        raise LinkbotError(f"There is no form `{form}`; choose {' or '.join(FORMS)}.")
    return form == "canonical"
