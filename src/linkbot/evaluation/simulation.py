"""The whole stack on the built-in simulator, in lockstep."""

from types import TracebackType
from typing import Any, cast

from linkbot.backends.bridge import Bridge
from linkbot.evaluation.lockstep import Lockstep
from linkbot.stack import parts
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.event import Event

_LONGEST_COMMAND = 600.0  # simulated seconds


class Simulation:
    """Takes the options of `linkbot run`: `Simulation(robot="icub", scene="guitar,violin")`."""

    def __init__(self, **options: Any) -> None:
        self.lockstep = lockstep = Lockstep()
        self.setup = setup = Setup(make_options(options), lockstep.send, lambda: lockstep.now)
        bridge, *beside = parts.bridge(setup)
        self.bridge = cast(Bridge, bridge)
        self.camera = parts.sim_camera(setup)
        self.core = parts.language_core(setup)
        self.supervisor = parts.supervisor(setup)
        for part in (bridge, *beside, self.camera, parts.vision(setup), self.core, self.supervisor):
            lockstep.add(part)
        self.events: list[Event] = []
        self.turn = ""  # the dialogue's
        self._outcomes: list[Event] = []
        lockstep.tap("events", self.events.append)
        lockstep.tap("outcome", self._outcomes.append)
        lockstep.tap("dialogue", lambda dialogue: setattr(self, "turn", dialogue.kind))
        lockstep.run(0.5)

    def say(self, sentence: str, wait: bool = True) -> list[Event]:
        """The events that follow a sentence, until the robot waits for the user again."""
        first = len(self.events)
        self.lockstep.send("heard", sentence)
        self.lockstep.run(_LONGEST_COMMAND if wait else 0, until=lambda: self.turn != "acting")
        return self.events[first:]

    def perform(self, meaning: object) -> Event:
        """Hand a meaning straight to the core. The outcome is `finished`, `refused` or `aborted`."""
        self._outcomes.clear()
        self.lockstep.send(
            "instruction", Event(self.lockstep.now, "perform", fields={"meaning": str(meaning)})
        )
        self.lockstep.run(_LONGEST_COMMAND, until=lambda: self._outcomes)
        return self._outcomes[0]

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.lockstep.close()
