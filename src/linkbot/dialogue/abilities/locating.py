"""Answers "where is the guitar?" by placing that object among the others."""

from collections.abc import Sequence

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Conversation, Sentence
from linkbot.dialogue.describing import describe
from linkbot.dialogue.grounding import in_sight
from linkbot.dialogue.lessons import DESCRIPTIONS, Lessons
from linkbot.values.errors import RefusalError
from linkbot.values.scene import kind_of
from linkbot.values.words import Words, split_words


class Locating(Ability):
    phrases = ("locate",)

    def __init__(self, talk: Conversation, lessons: Lessons) -> None:
        super().__init__(talk)
        self._lessons, self._layout = lessons, talk.grounding.layout

    @property
    def sentences(self) -> Sequence[Words]:
        layout = self._layout
        coloured = [f"{colour} {noun}" for colour in layout.colours for noun in ("one", layout.thing.noun)]
        return [split_words(f"where is the {name}") for name in (*layout.markers, *coloured)]

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        """Nothing moves, so words that were never taught may stand around the name."""
        things = in_sight(self.talk.objects)
        names = {*self._layout.names, *(kind_of(thing.name) for thing in things)} - {self._layout.thing.noun}
        if len(named := names.intersection(rest)) != 1:
            raise RefusalError("Ask me where one object is, by its name or colour.")
        (name,) = named
        found = [thing for thing in things if kind_of(thing.name) == name]
        if not found:
            raise RefusalError(f"I see no {name}{' one' * (name in self._layout.colours)}.")
        self.talk.say(describe(self.talk, self._lessons.reader(DESCRIPTIONS), False, found[0]))
