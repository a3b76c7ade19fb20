"""Finding the goal on the simulator's field and aiming at it, seen or not."""

from collections.abc import Callable

import numpy as np

from linkbot.body.aiming import AIM, KEEP_AIMING, SEARCH
from linkbot.body.field import GOAL, in_words
from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Sentence
from linkbot.dialogue.grounding import in_sight
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.values.errors import RefusalError
from linkbot.values.scene import SceneObject
from linkbot.values.words import Words

_DONE = {"hide": "The goal is hidden.", "show": "The goal is back.", "move": "The goal has been moved."}


class Aiming(Ability):
    phrases = ("aim", "keep_aiming", "locate_goal", *(f"{request}_goal" for request in _DONE))
    writes = ("field",)

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        if phrase == "locate_goal":
            self._tell()
        elif phrase == "keep_aiming":
            self._do(KEEP_AIMING, self._tell)
        elif phrase == "aim" and self._goal and self._goal.colour:
            self._aim()
        elif phrase == "aim":
            self._do(SEARCH, self._aim)
        else:
            request = phrase.removesuffix("_goal")
            self.send("field", request)
            self.talk.say(_DONE[request])

    @property
    def _goal(self) -> SceneObject | None:
        return next((thing for thing in in_sight(self.talk.objects) if thing.name == GOAL), None)

    def _aim(self) -> None:
        self._do(AIM, self._tell)

    def _do(self, skill: str, then: Callable[[], None]) -> None:
        meaning = bare_meaning((skill, GOAL))
        self.talk.publish(meaning)
        self.talk.order("perform", lambda finished: then() if finished else None, meaning=str(meaning))

    def _tell(self) -> None:
        if (goal := self._goal) is None:
            raise RefusalError("I have not seen the goal.")
        opening = "The goal is" if goal.colour else "I cannot see the goal, but I remember it"
        self.talk.say(f"{opening} {in_words(np.array(goal.position))}.")
