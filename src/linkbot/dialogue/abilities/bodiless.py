"""A run with no bridge, in which other programs carry out what is published on `meaning`."""

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Conversation
from linkbot.values.event import Event
from linkbot.values.scene import Scene


class Bodiless(Ability):
    """Stands at the other end of the topics of the bridge, the core and vision."""

    writes = ("scene", "outcome", "arm")

    def __init__(self, talk: Conversation) -> None:
        super().__init__(talk)
        talk.grounding.skills = ()

    def tick(self, now: float) -> None:
        self.send("scene", Scene(now, ()))

    def on_instruction(self, order: Event, now: float) -> None:
        self.tell("outcome", "refused", now, order.instruction, reason="I have no arms in this run.")

    def on_latch(self, request: Event, now: float) -> None:
        if request.kind == "stop":
            self.talk.settle()
            self.talk.event("stopped", reason=request["reason"])
