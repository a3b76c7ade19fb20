"""Scores grasp and put at a table that is not where the robot saw it when it made its plan."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import numpy as np

from linkbot.body.layout import load_layout
from linkbot.body.skeleton import CAMERA
from linkbot.evaluation.simulation import Simulation
from linkbot.evaluation.table_score import TableJudge, TableTrial, random_command, scatter
from linkbot.values.meaning import Meaning, Predicate


@dataclass(frozen=True)
class Mishap:
    """Each error has exactly this size, in a random direction."""

    shift: float = 0.03  # metres, level: of everything on the table, once the plan is made
    height: float = 0.0  # metres by which the table is higher or lower than the robot's files say
    tilt: float = 0.0  # radians by which the camera looks elsewhere than they say


def score_grasp(
    seed: int, number: int, mishap: Mishap, prepare: Callable[[Simulation], None], depth: bool = False
) -> TableTrial:
    """A grasp for each even number and a put for each odd one. `prepare` may take senses away."""
    random, layout = np.random.default_rng([seed, number]), load_layout("table")
    scene, command = random_command(layout, random)
    name, place = command.predicates[0].arguments[0], str(random.choice(list(layout.places)))
    action = Predicate("put", (name, place)) if number % 2 else Predicate("grasp", (name,))
    with Simulation(robot="icub", scene=scene, frozen=True, depth=depth) as simulation:
        judge = TableJudge(simulation)
        scatter(judge.world, random)
        shift, axis = _direction(random), _direction(random)
        misplace(simulation, judge, mishap.height * random.choice([-1, 1]), mishap.tilt * axis)
        simulation.lockstep.run(0.5)
        prepare(simulation)
        shift_once_planned(simulation, judge, mishap.shift * shift)
        return judge.trial(Meaning((action,)))


def shift_once_planned(simulation: Simulation, judge: TableJudge, shift: np.ndarray) -> None:
    waiting = [shift]

    def move(target: object) -> None:
        for by in waiting:
            for name, (x, y, _) in judge.world.objects().items():
                judge.world.move(name, x + by[0], y + by[1])
        waiting.clear()

    simulation.lockstep.tap("joint_target", move)


def misplace(simulation: Simulation, judge: TableJudge, lower: float, turn: np.ndarray) -> None:
    """Lower the simulated robot, and turn its camera about the image's axes, without telling it."""
    drawn = simulation.camera.drawing.model
    for model in (judge.world.model, drawn):
        model.body("base").pos[2] -= lower
    mujoco.mju_quatIntegrate(drawn.camera(CAMERA).quat, [*turn, 0], 1)


def _direction(random: np.random.Generator) -> np.ndarray:
    angle = random.uniform(0, math.tau)
    return np.array([math.cos(angle), math.sin(angle)])
