"""The sentences that steer the dialogue itself, from `config/dialogue.yaml`."""

from functools import cache

from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings
from linkbot.values.words import Words, split_words


class Phrases(Settings, frozen=True):
    stop: tuple[str, ...]
    correction: tuple[str, ...]
    courtesy: tuple[str, ...]
    intents: dict[str, tuple[str, ...]]

    @property
    def sentences(self) -> list[Words]:
        spoken = [*self.stop, *self.correction, *(text for texts in self.intents.values() for text in texts)]
        return [split_words(text) for text in spoken]

    def stops(self, words: Words) -> bool:
        return any(word in self.stop for word in words)

    def intent(self, words: Words) -> str:
        bare = tuple(word for word in words if word not in self.courtesy)
        return next((name for name, texts in self.intents.items() if bare in map(split_words, texts)), "")

    def corrected(self, words: Words) -> Words | None:
        """What follows "no, I meant"."""
        starts = map(split_words, self.correction)
        return next((words[len(start) :] for start in starts if words[: len(start)] == start), None)


@cache
def load_phrases() -> Phrases:
    return read_settings(CONFIG / "dialogue.yaml", Phrases)


def listed(words: "list[str] | Words", joint: str = "or") -> str:
    """ "left, middle or right"."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
