"""Follows what the arms and the core report, and tells the user."""

import math

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.grounding import UNMEASURED
from linkbot.dialogue.readers import plainly
from linkbot.values.event import Event
from linkbot.values.meaning import Meaning

_CORE_SILENCE = 5.0  # seconds
# What is said when the bridge takes the arms for itself.
_BRIDGE_AT_WORK = {
    "warning": "Careful: my motors go stiff now. Please let go, and make room.",
    "engaging": "",
    "parking": "I am lowering my arms.",
}


class Progress:
    def __init__(self, talk: Conversation) -> None:
        self._talk = talk
        self._arm = Event(0, "")
        self._busy_at = -math.inf
        self._settled = self._announced = ""
        self._joined = False
        self.restarted = False  # and the user has not been told yet
        self._orphaned = False  # the arms were let go for a lesson that ended with the last supervisor
        self._done: Meaning | None = None

    @property
    def overdue(self) -> bool:
        talk = self._talk
        return talk.state == "acting" and talk.now - max(talk.pending.since, self._busy_at) > _CORE_SILENCE

    @property
    def culprit(self) -> str:
        """Why an instruction is overdue."""
        bridge_is_gone = self._talk.now - self._arm.stamp > _CORE_SILENCE / 2
        return "I lost touch with my arms." if bridge_is_gone else "My language core does not answer."

    def follow_arm(self, arm: Event, core_is_there: bool) -> None:
        talk, before, self._arm = self._talk, self._arm, arm
        self._joined |= core_is_there
        if self.restarted and core_is_there:
            self.restarted, self._orphaned = False, True
            talk.say("My dialogue had to start again. I kept my lessons, but no command that was waiting.")
        self._orphaned &= arm.kind == "limp"
        if self._orphaned:
            talk.send("latch", Event(talk.now, "stiffen"))
        if arm.kind == "latched":
            if talk.state != "holding":
                talk.settle()
                talk.turn.stop()
            # At the start nobody may hear it yet, and it may be the question whether to wake.
            if self._joined and arm["reason"] != self._announced:
                self._announced = arm["reason"]
                talk.say(f'{arm["reason"]} I am holding still until you say "resume".')
            return
        self._announced = ""
        if talk.state == "holding":
            talk.turn.resume()
            if arm.kind == "free":
                talk.say("I am ready.")
        if arm.kind != "free":
            self._busy_at = talk.now
        if arm.kind in _BRIDGE_AT_WORK and arm.kind != before.kind:
            talk.settle()
            talk.wait("bridge")
            if _BRIDGE_AT_WORK[arm.kind]:
                talk.say(_BRIDGE_AT_WORK[arm.kind])
        elif arm.kind == "free" and core_is_there:
            if talk.pending.order == "bridge":
                talk.settle()
            if talk.state == "ready" and arm["unsettled"] not in ("", self._settled):
                self._settled = arm["unsettled"]
                self._come_to_rest()

    def follow_core(self, outcome: Event) -> None:
        talk = self._talk
        if outcome.kind == "remark":
            talk.say(outcome["text"])
            return
        if (
            talk.state != "acting"
            or talk.pending.order == "bridge"
            or outcome.instruction != talk.pending.instruction
        ):
            return
        talk.instruction = outcome.instruction
        pending = talk.settle()
        if outcome.kind == "refused":
            talk.refuse(outcome["reason"])
        elif outcome.kind == "imagined":
            talk.event("imagined", **outcome.fields)
            talk.say(f"I can imagine that. It would take {float(outcome['seconds']):.0f} seconds.")
        elif outcome.kind == "recalled":
            did = outcome["words"] or (self._done and plainly(self._done))
            talk.say(f"That was: {did}." if did else "I have finished no motion that I can name.")
        elif outcome.kind == "finished" and pending.order != "rest":
            self._done = talk.attempt if pending.order == "perform" else None
            if self._done:
                talk.tell_sides_once(self._done)
            places = {thing.name: thing.position for thing in talk.objects or ()}
            talk.send("events", Event(talk.now, "done", talk.instruction, objects=places))
        else:
            self._done = None
        pending.on_end(outcome.kind == "finished")

    def _come_to_rest(self) -> None:
        if self._talk.grounding.table_known:
            self._talk.say("I am moving slowly to my rest pose.")
            self._talk.order("rest")
        else:
            self._talk.say(UNMEASURED)
