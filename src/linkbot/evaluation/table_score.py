"""Scores commands at iCub's table in physics, through the camera: what was moved, touched and aimed at."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from linkbot.backends.sim.physics import MujocoBackend
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import EMPTY, Layout, load_layout
from linkbot.evaluation.simulation import Simulation
from linkbot.values.episode import Floats
from linkbot.values.event import Event
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.scene import Point
from linkbot.values.sensing import Joints

# In metres.
_UNMOVED = 0.005
_PUSHED = 0.03
_LIFTED = 0.02
_SCATTER = (0.02, 0.008)  # forwards and sideways, by which a person misses an object's spot in the row
_AIM_TIME = 0.5  # seconds for which a pointing ray must pass within half a radius of the object's middle

_FORMS = (("point", 1), ("touch", 1), ("push", 1), ("push", 2), ("grasp", 1), ("put", 2))


@dataclass(frozen=True)
class TableTrial:
    scene: str
    meaning: Meaning
    fault: str  # empty if it came out right
    knocked_over: tuple[str, ...]
    seconds: float  # simulated
    finished: bool  # so the robot reports
    undone: bool  # an action lacks its effect, whatever else it touched


@dataclass(frozen=True, eq=False)
class Moment:
    stamp: float
    pose: Floats
    objects: dict[str, Point]
    touching: Sequence[str]


def random_command(layout: Layout, random: np.random.Generator) -> tuple[str, Meaning]:
    """Two to four objects in a row, some with gaps, and two actions on any of them."""
    things = random.choice(layout.names, random.integers(2, 5), replace=False).tolist()
    row = random.permutation(things + [EMPTY] * random.integers(0, 5 - len(things)))
    actions = (
        Predicate(skill, (str(random.choice(things)), str(random.choice(list(layout.places))))[:count])
        for skill, count in (_FORMS[form] for form in random.integers(len(_FORMS), size=2))
    )
    return ",".join(row), Meaning(tuple(actions))


def scatter(world: MujocoBackend, random: np.random.Generator) -> None:
    for name, (x, y, _) in world.objects().items():
        world.move(name, *(np.array([x, y]) + random.uniform(-1, 1, 2) * _SCATTER))


def score_table(seed: int, numbers: Sequence[int]) -> Iterator[TableTrial]:
    """The numbered commands of a seed, each in a new simulation."""
    for number in numbers:
        random = np.random.default_rng([seed, number])
        scene, meaning = random_command(load_layout("table"), random)
        with Simulation(robot="icub", scene=scene, frozen=True) as simulation:
            judge = TableJudge(simulation)
            scatter(judge.world, random)
            simulation.lockstep.run(0.5)
            yield judge.trial(meaning)


class TableJudge:
    """Judges from the simulator's bodies and contacts, never from what the stack believes."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._layout = simulation, simulation.setup.layout
        self.world = cast(MujocoBackend, simulation.bridge.backend)
        self._kinematics = Kinematics(simulation.setup.robot, self._layout.table)
        self._actions: list[list[Moment]] = []
        self._fallen: set[str] = set()
        simulation.lockstep.tap("events", self._on_event)
        simulation.lockstep.tap("joint_states", self._on_joints)

    def trial(self, meaning: Meaning, sentence: str = "") -> TableTrial:
        """Say the sentence, or without one hand the core the meaning, and expect that meaning to be done."""
        simulation, start = self._simulation, self._simulation.lockstep.now
        self._actions, self._fallen = [], set()
        outcome = simulation.say(sentence)[-1] if sentence else simulation.perform(meaning)
        simulation.lockstep.run(0.5)
        done = list(zip(meaning.predicates, self._actions, strict=False))
        faults = [
            f"{predicate}: {fault}"
            for predicate, moments in done
            if (fault := self.fault(predicate, moments))
        ]
        finished = outcome.kind not in ("refused", "aborted")
        if len(self._actions) != len(meaning.predicates) or not finished:
            faults.insert(0, f"{outcome.kind} after {len(self._actions)} motions {outcome['reason']}".strip())
        faults += [f"knocked over {name}" for name in sorted(self._fallen)]
        scene, seconds = simulation.setup.options.scene, simulation.lockstep.now - start
        undone = len(done) < len(meaning.predicates) or any(self._shortfall(*action) for action in done)
        fallen = tuple(sorted(self._fallen))
        return TableTrial(scene, meaning, "; ".join(faults), fallen, seconds, finished, undone)

    def fault(self, predicate: Predicate, moments: Sequence[Moment]) -> str:
        """What is wrong with these moments as that action; empty if nothing."""
        name = predicate.arguments[0]
        before, after = moments[0].objects, moments[-1].objects
        touched = {other for moment in moments for other in moment.touching}
        held = {other for other in before if self._height(before[other]) > _LIFTED}
        if strays := touched - held - {name}:
            return f"touched {', '.join(sorted(strays))}"
        for other in before.keys() - held - {name}:
            if math.dist(before[other], after[other]) > _UNMOVED:
                return f"moved {other}"
        return self._shortfall(predicate, moments)

    def _shortfall(self, predicate: Predicate, moments: Sequence[Moment]) -> str:
        skill, name, place = predicate.name, predicate.arguments[0], "".join(predicate.arguments[1:])
        # An object that starts in a hand is set down first; the action is judged from there on.
        if self._height(moments[0].objects[name]) > _LIFTED and skill in ("point", "touch", "push"):
            down = (i for i, each in enumerate(moments) if name not in each.touching)
            moments = moments[next(down, len(moments) - 1) :]
        start, end = moments[0].objects[name], moments[-1].objects[name]
        touched = any(name in moment.touching for moment in moments)
        highest = max(self._height(moment.objects[name]) for moment in moments)
        if skill == "grasp":
            return "" if self._height(end) > _LIFTED and name in moments[-1].touching else "not held"
        faults = {
            "not left standing": abs(self._height(end)) > _UNMOVED or name in moments[-1].touching,
            f"not on the {place}": place and self._layout.place_at(end) != place,
            "touched it" if touched else "did not touch it": touched == (skill == "point"),
            "moved it": skill in ("point", "touch") and math.dist(start, end) > _UNMOVED,
            "did not aim at it": skill == "point" and self._aimed(name, moments) < _AIM_TIME,
            "lifted it": skill == "push" and highest > _UNMOVED,
            "did not push it away": skill == "push" and not place and end[0] - start[0] < _PUSHED,
            "did not lift it": skill == "put" and highest < _LIFTED,
        }
        return ", ".join(fault for fault, found in faults.items() if found)

    def _aimed(self, name: str, moments: Sequence[Moment]) -> float:
        hits = 0
        for moment in moments:
            for side in self._kinematics.robot.arms:
                hand, ray = self._kinematics.hand(moment.pose, side)
                way = moment.objects[name] - hand
                hits += bool(
                    way @ ray > 0 and np.linalg.norm(np.cross(way, ray)) < self._layout.thing.radius / 2
                )
        return hits * (moments[-1].stamp - moments[0].stamp) / len(moments)

    def _height(self, position: Point) -> float:
        """Of an upright object's base over the table."""
        return position[2] - self._layout.thing.height / 2 - self._layout.table.height

    def _on_event(self, event: Event) -> None:
        if event.kind == "moving":
            self._actions.append([])

    def _on_joints(self, joints: Joints) -> None:
        self._fallen.update(self.world.knocked_over())
        if self._actions:
            moment = Moment(joints.stamp, joints.angles, self.world.objects(), self.world.touching())
            self._actions[-1].append(moment)
