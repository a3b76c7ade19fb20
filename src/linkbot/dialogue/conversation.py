"""The robot's side of the talk: saying, asking, acting, and what to do when the answer comes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from linkbot.dialogue.frames import hand_on, is_household
from linkbot.dialogue.grounding import Grounding, Objects, Question
from linkbot.dialogue.lexicon import arguments
from linkbot.dialogue.turns import QUESTIONS, turn_machine
from linkbot.values.event import Event
from linkbot.values.meaning import Meaning
from linkbot.values.part import Send
from linkbot.values.scene import Scene
from linkbot.values.words import Words

_FRESH_SCENE = 2.0  # seconds


def _nothing(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Sentence:
    instruction: int
    words: Words
    stamp: float
    guessed: bool = False  # the recogniser did not accept it; these words never move the robot by themselves
    offered: bool = False  # a guess that is good enough to ask about


@dataclass(frozen=True)
class Pending:
    """What the present turn waits for."""

    since: float
    instruction: int = 0
    order: str = ""  # the kind of instruction that the core works on or an answer completes, or "bridge"
    question: Question | None = None
    on_yes: Callable[[], None] = _nothing
    on_no: Callable[[], None] = _nothing
    on_sentence: Callable[[Words], None] = _nothing
    on_end: Callable[[bool], None] = _nothing  # of a motion; true if it was finished


class Conversation:
    def __init__(self, send: Send, grounding: Grounding) -> None:
        self.send, self.grounding = send, grounding
        self.turn = turn_machine()
        self.pending = Pending(0)
        self.now = 0.0
        self.instruction = 0
        self.attempt: Meaning | None = None  # the last one sent to the core
        self._scene: Scene | None = None
        self._seen_at = -math.inf
        self._told_sides = False

    @property
    def state(self) -> str:
        return str(self.turn.state)

    @property
    def objects(self) -> Objects:
        return self._scene.objects if self._scene and self.now - self._seen_at <= _FRESH_SCENE else None

    def see(self, scene: Scene) -> None:
        self._scene, self._seen_at = scene, self.now

    def event(self, kind: str, **fields: str) -> None:
        self.send("events", Event(self.now, kind, self.instruction, fields))

    def say(self, text: str) -> None:
        self.event("said", text=text)
        self.send("say", text)

    def refuse(self, reason: str, advice: str = "") -> None:
        self.event("refused", reason=reason)
        self.say(f"{reason} {advice}".strip())

    def confirm(self, text: str, on_yes: Callable[[], None], on_no: Callable[[], None] = _nothing) -> None:
        self.turn.confirm()
        self.pending = Pending(self.now, on_yes=on_yes, on_no=on_no)
        self.say(text)

    def listen(self, text: str, on_sentence: Callable[[Words], None]) -> None:
        """Wait for a sentence that may hold words never heard before."""
        self.turn.listen()
        self.pending = Pending(self.now, on_sentence=on_sentence)
        self.say(text)

    def perform(
        self,
        meaning: Meaning,
        on_end: Callable[[bool], None] = _nothing,
        order: str = "perform",
        published: bool = False,
    ) -> None:
        """Act, or ask for what is missing. Raises RefusalError if the table rules it out."""
        if is_household(meaning):
            hand_on(self, meaning, on_end, order)
            return
        grounded = self.grounding.ground(meaning, self.objects)
        if isinstance(grounded, Question):
            self.turn.ask()
            self.pending = Pending(self.now, order=order, question=grounded, on_end=on_end)
            self.say(grounded.text)
            return
        # Other programs act on `meaning`, so what is only imagined stays off it.
        if order == "perform":
            if not published:
                self.publish(grounded)
            self.attempt = meaning
        self.order(order, on_end, meaning=str(grounded))

    def publish(self, meaning: Meaning) -> None:
        self.event("meaning", text=str(meaning))
        self.send("meaning", str(meaning))

    def order(self, kind: str, on_end: Callable[[bool], None] = _nothing, **fields: str) -> None:
        """Give the core an instruction, and wait for its outcome."""
        self.wait(kind, on_end)
        self.send("instruction", Event(self.now, kind, self.instruction, fields))

    def wait(self, order: str, on_end: Callable[[bool], None] = _nothing) -> None:
        self.turn.act()
        self.pending = Pending(self.now, self.instruction, order, on_end=on_end)

    def tell_sides_once(self, meaning: Meaning) -> None:
        """After the motion, since the robot hears "stop" less well over its own voice."""
        if not self._told_sides and {"left", "right"} & arguments(meaning):
            self.tell_sides()

    def tell_sides(self) -> None:
        self._told_sides = True
        self.say(f"Left and right are as {'you see' if self.grounding.facing else 'I see'} them.")

    def settle(self) -> Pending:
        """End the present question or action, and hand back what waited on it."""
        if self.state in (*QUESTIONS, "acting"):
            self.turn.settle()
        pending, self.pending = self.pending, Pending(self.now)
        return pending
