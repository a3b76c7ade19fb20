"""What the user says about the stick: which hand it jogs, and which gestures to learn, follow or forget."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.abilities.gesture_lesson import REPETITIONS, Exercise, GestureLesson
from linkbot.dialogue.conversation import Sentence
from linkbot.dialogue.grounding import UNMEASURED, Question
from linkbot.dialogue.lessons import COMMANDS
from linkbot.dialogue.phrases import listed
from linkbot.dialogue.responder import Responder
from linkbot.motion.stick.takes import MOST_TAKES
from linkbot.storage.shown_motions import ShownMotions
from linkbot.values.errors import RefusalError
from linkbot.values.event import Event
from linkbot.values.sensing import JointTarget
from linkbot.values.words import Words

_FRESH = 3.0  # seconds


class Gestures(Ability):
    phrases = (
        "learn_gesture",
        "learn_gestures",
        "follow_gestures",
        "forget_gestures",
        "jog_left",
        "jog_right",
    )
    writes = ("stick_order",)

    def __init__(self, responder: Responder, takes: ShownMotions, raising: Callable[[str], Path]) -> None:
        """`raising` gives an episode file in which the hand of that side goes up and down."""
        super().__init__(responder.talk)
        self._lessons, self._tutor = responder.lessons, responder.tutor
        self._takes, self._raising = takes, raising
        self._lesson: GestureLesson | None = None
        self._stick = Event(0, "silent")
        if not self._lessons.frozen and takes.out_of_date():
            takes.train()

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        talk = self.talk
        if phrase.startswith("jog_"):
            self._order("jog", side=phrase.removeprefix("jog_"))
            talk.say(f"Hold the button, and the stick moves my {phrase.removeprefix('jog_')} hand.")
        elif phrase == "learn_gestures":
            self._offer([self._raise(side) for side in ("right", "left")])
        elif phrase == "learn_gesture":
            self._offer([self._command(rest)])
        elif phrase == "follow_gestures":
            if not self._takes.trained:
                raise RefusalError('I know none of your gestures yet. Say "learn my gestures".')
            self._follow()
        else:
            self._lessons.check_learning()
            talk.confirm("Shall I forget all your gestures?", self._forget)

    def takes(self, sentence: Sentence, intent: str) -> bool:
        """Any sentence ends a lesson, and what was recorded is learned. A demonstration may change hands."""
        if self.talk.state == "watching" and intent in ("jog_left", "jog_right", "follow_gestures"):
            self.serve(intent, (), sentence)
            return True
        ends = self._lesson is not None and intent in ("test_actions", "cancel", "disagree")
        self.end()
        return ends

    def on_stick_state(self, state: Event, now: float) -> None:
        self._stick = state

    def on_stick_take(self, take: JointTarget, now: float) -> None:
        if self._lesson:
            self._lesson.keep(take.motion)

    def tick(self, now: float) -> None:
        if self._lesson and self._lesson.over:
            self.end()
        elif self._lesson:
            self._lesson.tick()
        elif self._takes.finished():
            self._follow()

    def end(self) -> None:
        if lesson := self._lesson:
            self._lesson = None
            self._order("end")
            if lesson.kept:
                self._takes.train()
            self.talk.say("I am learning your gestures." if lesson.kept else "The lesson is over.")

    def close(self, now: float) -> None:
        self._takes.close()

    def _offer(self, exercises: list[Exercise]) -> None:
        talk = self.talk
        if not talk.grounding.table_known:
            raise RefusalError(UNMEASURED)
        if self._stick.kind == "silent" or talk.now - self._stick.stamp > _FRESH:
            raise RefusalError(f"I cannot feel the stick. {self._stick['reason'].replace('`', '')}".strip())
        if len(self._takes.episodes) + REPETITIONS * len(exercises) > MOST_TAKES:
            raise RefusalError('I can keep no more gestures. Say "forget my gestures" first.')

        def begin() -> None:
            self._order("take")
            self._lesson = GestureLesson(talk, self._takes, exercises)

        self._tutor.enter("test_actions")
        names = listed([f'"{" ".join(exercise.name)}"' for exercise in exercises], "and")
        talk.confirm(
            f"I will do {names} {REPETITIONS} times. Move the stick along however feels natural, "
            "and let it go in between. Are you ready?",
            begin,
        )

    def _raise(self, side: str) -> Exercise:
        self._lessons.check_learning()
        return Exercise(("raise", side), partial(self.talk.order, "replay", file=str(self._raising(side))))

    def _command(self, words: Words) -> Exercise:
        self._lessons.check_learning()
        talk, reading = self.talk, self._lessons.reader(COMMANDS).read(words) if words else None
        if not (reading and reading.sure) or isinstance(
            talk.grounding.ground(reading.meaning, talk.objects), Question
        ):
            raise RefusalError('Say "learn my gesture for" and a whole command that I know, in one breath.')
        return Exercise(words, partial(talk.perform, reading.meaning))

    def _follow(self) -> None:
        self._order("follow")
        self.talk.say("Hold the button, and I follow your gestures.")

    def _forget(self) -> None:
        self._takes.forget_all()
        self._order("jog", side="right")
        self.talk.say("I forgot your gestures. The stick moves my right hand.")

    def _order(self, kind: str, **fields: str) -> None:
        self.tell("stick_order", kind, self.talk.now, 0, **fields)
