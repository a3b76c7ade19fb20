"""The whole stack on the built-in simulator, in lockstep."""

import os
from types import TracebackType
from typing import Any, cast

from linkbot.backends.bridge import Bridge
from linkbot.evaluation.lockstep import Lockstep
from linkbot.stack import parts
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.event import Event

_LONGEST_COMMAND = 600.0  # simulated seconds

# The camera's small pictures take a fifth longer when Mesa hands them to threads.
os.environ.setdefault("LP_NUM_THREADS", "0")


class Simulation:
    """Takes the options of `linkbot run`: `Simulation(robot="icub", scene="guitar,violin")`."""

    def __init__(self, **options: Any) -> None:
        self.lockstep = lockstep = Lockstep()
        self.setup = setup = Setup(make_options(options), lockstep.send, lambda: lockstep.now)
        bridge, *beside = parts.bridge(setup)
        self.bridge = cast(Bridge, bridge)
        self.camera = parts.sim_camera(setup)
        self.vision = parts.vision(setup)
        self.core = parts.language_core(setup)
        self.supervisor = parts.supervisor(setup)
        for part in (bridge, *beside, self.camera, self.vision, self.core, self.supervisor):
            lockstep.add(part)
        if setup.options.stick != "off":
            from linkbot.stack import stick

            lockstep.add(stick.build(setup))
        self.events: list[Event] = []
        self.dialogue = Event(0, "")
        self._outcomes: list[Event] = []
        lockstep.tap("events", self.events.append)
        lockstep.tap("outcome", self._on_outcome)
        lockstep.tap("dialogue", lambda dialogue: setattr(self, "dialogue", dialogue))
        lockstep.run(0.5)

    @property
    def turn(self) -> str:
        return self.dialogue.kind

    def say(self, sentence: str, wait: bool = True) -> list[Event]:
        """The events that follow a sentence, until the robot waits for the user again."""
        first = len(self.events)
        self.lockstep.send("heard", sentence)
        self.wait(_LONGEST_COMMAND if wait else 0)
        return self.events[first:]

    def wait(self, seconds: float = _LONGEST_COMMAND) -> None:
        """Until the robot waits for the user."""
        self.lockstep.run(seconds, until=lambda: self.turn != "acting")

    def lay(self, scene: str) -> None:
        """Put other objects on the table, as for `--scene`, and give the camera time to see them."""
        self.lockstep.send("arrange", scene)
        self.lockstep.run(0.1 + 2 * self.camera.period)

    def perform(self, meaning: object) -> Event:
        """Hand a meaning straight to the core. The outcome is `finished`, `refused` or `aborted`."""
        self._outcomes.clear()
        self.lockstep.send(
            "instruction", Event(self.lockstep.now, "perform", fields={"meaning": str(meaning)})
        )
        self.lockstep.run(_LONGEST_COMMAND, until=lambda: self._outcomes)
        return self._outcomes[0]

    def _on_outcome(self, outcome: Event) -> None:
        if outcome.kind != "remark":
            self._outcomes.append(outcome)

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.lockstep.close()
