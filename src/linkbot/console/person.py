"""A person in the simulated user's place: the page shows each task, and the lockstep keeps to real time."""

import time
from collections.abc import Iterator, Sequence

from linkbot.console.assignment import Assignment
from linkbot.console.board import Board
from linkbot.console.part import Host
from linkbot.evaluation.interaction.referee import Score
from linkbot.evaluation.interaction.session import Session
from linkbot.evaluation.interaction.tasks import Task
from linkbot.evaluation.simulation import Simulation
from linkbot.stack import parts
from linkbot.values.health import Health, Level
from linkbot.values.part import Part

_FOREVER = 1e9  # seconds
_MOST_BEHIND = 0.2  # seconds; after a longer stall the clock does not try to catch up
_WELCOME = (
    "Get each task done by speaking or typing to the robot, and then press Next. "
    "Left and right are the robot's own."
)


class Pacer(Part):
    """Holds the lockstep back to the wall clock."""

    period = 0.02
    _offset = 0.0

    def tick(self, now: float) -> None:
        ahead = now + self._offset - time.monotonic()
        if ahead < -_MOST_BEHIND:
            self._offset -= ahead
        time.sleep(max(ahead, 0))


class Nurse(Part):
    """Reports each part's health, as its node would."""

    period = 0.5

    def __init__(self, board: Board, named: dict[str, Part]) -> None:
        super().__init__(board.send)
        self._named, self._namespace = named, board.setup.options.namespace

    def tick(self, now: float) -> None:
        reports = []
        for name, part in self._named.items():
            fault, notice = part.fault(now), part.notice(now)
            level = Level.ERROR if fault else Level.WARN if notice else Level.OK
            reports.append(Health(now, f"/{self._namespace}/{name}", level, fault or notice or "Working."))
        self.send("diagnostics", reports)


class Person:
    def __init__(self, simulation: Simulation) -> None:
        self._lockstep, setup = simulation.lockstep, simulation.setup
        self._board = board = Board(setup)
        board.assignment = Assignment("A trial", _WELCOME, "Start")
        added: dict[str, Part] = {"console": Host(board), "speech_out": parts.speech_out(setup)}
        if setup.options.speech != "off":
            added["speech_in"] = parts.speech_in(setup)
        named = added | {
            "bridge": simulation.bridge,
            "language_core": simulation.core,
            "supervisor": simulation.supervisor,
            "vision": simulation.vision,
        }
        board.nodes = {name: node for name, node in board.nodes.items() if name in named}
        for part in (board, *added.values(), Nurse(board, named), Pacer(setup.send)):
            self._lockstep.add(part)
        self._title = self._verdict = ""

    def work_through(self, session: Session, kinds: Sequence[str]) -> Iterator[Score]:
        self._wait()
        scores, successes = session.run(kinds, self._attempt), 0
        for number in range(1, len(kinds) + 1):
            self._title = f"Task {number} of {len(kinds)}"
            yield (score := next(scores))
            successes += score.success
            self._verdict = f"Task {number} " + (f"failed: {score.fault}." if score.fault else "succeeded.")
        summary = f"{successes} of {len(kinds)} tasks succeeded. Thank you; you can close this page."
        self._board.assignment = Assignment("The trial is over", summary, verdict=self._verdict)
        self._lockstep.run(1.5)

    def _attempt(self, task: Task) -> None:
        self._board.assignment = Assignment(self._title, str(task), "Next", self._verdict)
        self._wait()
        self._board.assignment = Assignment(self._title, "One moment ...")

    def _wait(self) -> None:
        assert self._board.assignment
        self._lockstep.run(_FOREVER, until=self._board.assignment.pressed.is_set)
