"""Imagining a command: it goes as far as its rehearsal, and nothing moves."""

from collections.abc import Callable

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Conversation, Sentence
from linkbot.dialogue.readers import Reading, plainly
from linkbot.values.errors import RefusalError
from linkbot.values.words import Words


class Imagining(Ability):
    phrases = ("imagine",)

    def __init__(self, talk: Conversation, read: Callable[[Words], Reading]) -> None:
        super().__init__(talk)
        self._read = read

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        if not rest:
            # Were the command to follow by itself, it would be carried out.
            self.talk.listen("What shall I imagine?", self._imagine)
        elif sentence.guessed:
            raise RefusalError("I did not catch that.")
        else:
            self._imagine(rest)

    def _imagine(self, words: Words) -> None:
        reading = self._read(words)
        if not reading.sure:
            raise RefusalError(f"I would ask whether you mean: {plainly(reading.meaning)}.")
        self.talk.perform(reading.meaning, order="imagine")
