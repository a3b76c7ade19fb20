"""A lesson in gestures: the robot repeats its motions, and the user moves the stick along."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from linkbot.dialogue.conversation import Conversation
from linkbot.motion.stick.takes import take_of
from linkbot.storage.shown_motions import ShownMotions
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.words import Words

REPETITIONS = 10
_MOST_MISSED = 3
# Seconds.
_BEFORE, _ANNOUNCED, _AFTER, _ANSWER = 0.75, 3.0, 0.75, 2.0


@dataclass(frozen=True)
class Exercise:
    name: Words
    perform: Callable[[Callable[[bool], None]], None]  # takes what to call at the motion's end


class GestureLesson:
    """Between its steps the dialogue is `ready`, so that the user's sentences get their turn."""

    def __init__(self, talk: Conversation, takes: ShownMotions, exercises: Sequence[Exercise]) -> None:
        self._talk, self._takes = talk, takes
        self._left = [exercise for exercise in exercises for _ in range(REPETITIONS)]
        self._next: tuple[float, Callable[[], None]] | None = None
        self._announced: Words = ()
        self._missed = self.kept = 0
        talk.order("rest", lambda finished: self._begin() if finished else None)

    @property
    def over(self) -> bool:
        """Whatever went wrong, or was the last step, has left nothing to follow it."""
        return self._next is None and self._talk.state != "acting"

    def tick(self) -> None:
        if self._next and self._talk.now >= self._next[0] and self._talk.state == "ready":
            (_, step), self._next = self._next, None
            step()

    def keep(self, motion: Motion) -> None:
        if self._next is None or self._next[1] != self._give_up:
            return
        self._next, name, earlier = None, self._left[0].name, self._takes.episodes
        if earlier and set(earlier[0].motion.joints) != set(motion.joints):
            raise RefusalError('I learned your gestures on another stick. Say "forget my gestures" first.')
        try:
            take_of(Episode("", name, motion))
        except LinkbotError:
            self._missed += 1
            self._talk.say("I did not feel the stick move.")
        else:
            self._takes.add(name, motion)
            self._missed, self.kept, self._left = 0, self.kept + 1, self._left[1:]
        if self._left and self._missed < _MOST_MISSED:
            self._begin()

    def _begin(self) -> None:
        name, news = self._left[0].name, self._left[0].name != self._announced
        if news:
            self._announced = name
            self._talk.say(f'Now "{" ".join(name)}".')
        self._order("take")  # the stick drives nothing from here on
        self._after(_ANNOUNCED * news, self._record)

    def _record(self) -> None:
        self._order("take")
        self._after(_BEFORE, lambda: self._left[0].perform(self._performed))

    def _performed(self, finished: bool) -> None:
        if finished:
            self._after(_AFTER, self._collect)

    def _collect(self) -> None:
        self._order("keep")
        self._after(_ANSWER, self._give_up)

    def _give_up(self) -> None:
        raise RefusalError("I lost touch with the stick.")

    def _after(self, seconds: float, step: Callable[[], None]) -> None:
        self._next = (self._talk.now + seconds, step)

    def _order(self, kind: str) -> None:
        self._talk.send("stick_order", Event(self._talk.now, kind))
