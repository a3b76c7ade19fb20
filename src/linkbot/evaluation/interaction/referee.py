"""Scores each task from the simulator's truth. It does not know whether the user is simulated."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from linkbot.evaluation.interaction.reference import fitting
from linkbot.evaluation.interaction.tasks import Act, Task
from linkbot.evaluation.interaction.witness import Witness
from linkbot.evaluation.simulation import Simulation
from linkbot.values.event import Event


@dataclass(frozen=True)
class Score:
    kind: str
    task: str
    table: str
    fault: str  # empty if it succeeded
    wrong_motions: tuple[str, ...]
    motions: int
    sentences: int
    questions: int
    refusals: int
    seconds: float  # simulated, until the robot's last word or motion
    singled_out: bool | None  # None unless the robot gave a description
    talk: tuple[tuple[str, str], ...]  # who said what

    @property
    def success(self) -> bool:
        return not self.fault


class Referee:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self.witness = simulation, Witness(simulation)
        self._began = self._last = 0.0
        self._talk: list[tuple[str, str]] = []
        self._questions = self._refusals = 0
        self._stopped = False
        simulation.lockstep.tap("events", self._on_event)

    def begin(self) -> None:
        self.witness.begin()
        self._began = self._last = self._simulation.lockstep.now
        self._talk, self._questions, self._refusals, self._stopped = [], 0, 0, False

    def note_speech(self, sentence: str) -> None:
        """What was truly said, where that is known."""
        self._talk.append(("spoken", sentence))

    def score(self, task: Task) -> Score:
        wrong, undone = self._follow(task)
        singled_out, fault = None, ""
        if task.kind == "cleanup":
            places = {thing.name: thing.place for thing in self.witness.table()}
            held = self.witness.world.touching()
            undone = [act for act in task.acts if places.get(act.thing.name) != act.detail]
            undone += [act for act in task.acts if act.thing.name in held]
        elif task.kind == "stop" and not (self._stopped and any(m.cut_short for m in self.witness.movements)):
            fault = "no motion was stopped"
        elif task.kind == "stop" and self._simulation.turn == "holding":
            fault = "did not resume"
        elif task.subject:
            singled_out, fault = self._identify(task)
        speakers = [who for who, _ in self._talk]
        if wrong or undone:
            fault = f"wrong motion: {wrong[0]}" if wrong else f"did not {undone[0]}"
        return Score(
            task.kind,
            str(task),
            ", ".join(thing.name for thing in task.table),
            fault if speakers else "nothing was said",
            tuple(wrong),
            len(self.witness.movements),
            speakers.count("spoken") or speakers.count("heard"),
            self._questions,
            self._refusals,
            round(self._last - self._began, 2),
            singled_out,
            tuple(self._talk),
        )

    def _follow(self, task: Task) -> tuple[list[str], list[Act]]:
        """What was wrong with each motion that nobody wanted, and the acts that were not done."""
        wrong, undone = [], list(task.acts)
        for movement in self.witness.movements:
            faults = [self.witness.shortfall(movement, act) for act in _welcome(task, undone)]
            if all(faults):
                wrong.append(faults[0] if faults else "moved unasked")
            elif undone and not (faults[0] or movement.cut_short or task.kind == "cleanup"):
                undone.pop(0)
        return wrong + sorted(self.witness.mishaps), undone

    def _identify(self, task: Task) -> tuple[bool | None, str]:
        assert task.subject
        name = task.subject.name
        answers = [text for who, text in self._talk if who == "said" and name in text.lower()]
        if not answers:
            return None, "gave no description"
        found = [thing.name for thing in fitting(answers[-1], name, self.witness.table())]
        return found == [name], "" if found == [
            name
        ] else f"the description fits {', '.join(found) or 'nothing'}"

    def _on_event(self, event: Event) -> None:
        self._last = max(self._last, event.stamp)
        self._refusals += event.kind == "refused"
        self._stopped |= event.kind == "stopped"
        self._questions += event.kind == "said" and event["text"].endswith("?")
        if event.kind in ("heard", "meaning", "said"):
            self._talk.append((event.kind, event["text"]))


def _welcome(task: Task, undone: list[Act]) -> Iterator[Act]:
    """The acts that a motion may be, beginning with the one that is due."""
    yield from task.acts if task.kind == "cleanup" else undone[:1]
    # Whoever says "pick it up and put it there" wants both, and a table may be cleaned by pushing too.
    for act in task.acts:
        if act.verb == "put":
            yield replace(act, verb="grasp", detail="")
        if task.kind == "cleanup":
            yield replace(act, verb="push")
    if task.slip and task.kind in ("correction", "stop"):
        yield task.slip
