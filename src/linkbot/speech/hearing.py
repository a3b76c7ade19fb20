"""What a recogniser offers, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from linkbot.speech.audio import Samples
from linkbot.speech.vocabulary import Vocabulary
from linkbot.values.transcripts import Alternatives
from linkbot.values.words import Words

LONGEST_SPEECH = 20.0  # seconds that a stream can conclude on


@dataclass(frozen=True)
class Heard:
    words: Words = ()
    """Empty where nothing was accepted."""
    free_words: Words = ()
    """The best guess among all words; empty for noise."""
    confidence: float = 0.0
    alternatives: Alternatives = field(default_factory=dict)
    """Whether accepted or not; empty from a recogniser that offers none."""


@dataclass(frozen=True)
class Glance:
    words: Words = ()
    """The sentence so far, from a recogniser that streams."""
    stop_word: str = ""


class Stream(Protocol):
    """One stretch of speech, while it arrives."""

    def add(self, samples: Samples) -> None: ...

    def glance(self) -> Glance:
        """A quick look at the newest audio. It reports each stop word once."""

    def conclude(self) -> Heard:
        """The verdict on all the audio so far. More may be added afterwards."""


class Recogniser(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    def set_sentences(self, sentences: Sequence[Words]) -> None:
        """Takes effect from the next stream on, so any thread may call it."""

    def begin(self, open_vocabulary: bool = False, stop_words: Sequence[str] = ()) -> Stream: ...
