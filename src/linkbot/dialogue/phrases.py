"""The sentences that steer the dialogue itself, from `config/dialogue.yaml`."""

import itertools
from collections.abc import Sequence
from functools import cache

from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings
from linkbot.values.words import Words, split_words


class Phrases(Settings, frozen=True):
    stop: tuple[str, ...]
    openings: dict[str, tuple[str, ...]]
    courtesy: tuple[str, ...]
    intents: dict[str, tuple[str, ...]]

    @property
    def sentences(self) -> list[Words]:
        groups = [self.stop, *self.openings.values(), *self.intents.values()]
        spoken = [text for texts in groups for text in texts]
        return [split_words(text) for text in spoken]

    def stops(self, words: Words) -> bool:
        return any(word in self.stop for word in words)

    def intent(self, words: Words) -> str:
        bare = tuple(word for word in words if word not in self.courtesy)
        return next((name for name, texts in self.intents.items() if bare in map(split_words, texts)), "")

    def opening(self, words: Words) -> tuple[str, Words]:
        """The intent that a sentence opens with, such as "no, I meant", and the words that follow."""
        words = tuple(itertools.dropwhile(self.courtesy.__contains__, words))
        for name, texts in self.openings.items():
            for start in map(split_words, texts):
                if words[: len(start)] == start:
                    return name, words[len(start) :]
        return "", ()


@cache
def load_phrases() -> Phrases:
    return read_settings(CONFIG / "dialogue.yaml", Phrases)


def listed(words: Sequence[str], joint: str = "or") -> str:
    """As in: left, middle or right."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
