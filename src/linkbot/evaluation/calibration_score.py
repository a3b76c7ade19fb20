"""Calibrates in a simulated room, and then scores the stack there from the simulator's contacts."""

import itertools
from contextlib import closing
from pathlib import Path

import numpy as np

from linkbot.body import bells
from linkbot.calibration.procedure import learn_and_save, measure
from linkbot.evaluation.bell_score import BellJudge, BellTrial
from linkbot.evaluation.classroom import Classroom, Elsewhere, Truth
from linkbot.evaluation.table_score import TableJudge, TableTrial, random_command
from linkbot.evaluation.teacher import Teacher
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.storage.calibration import Calibration


def calibrate_in(truth: Truth, seed: int, profiles: Path) -> Calibration:
    """Into the default profile under `profiles`. Raises LinkbotError at the first measurement that fails."""
    setup = Setup(make_options({"robot": truth.robot.name, "profiles": str(profiles)}))
    with closing(Classroom(truth)) as room:
        teacher = Teacher(room, seed)
        calibration = measure(room.remote(teacher), teacher)
    learn_and_save(calibration, room.robot, teacher, setup.calibration_file)
    return calibration


def score_behaviours(truth: Truth, profiles: Path) -> list[BellTrial]:
    """All eight, each by the bell's colour, which only a camera that finds it on its place can give."""
    colours = dict(zip(bells.SIDES, truth.layout.default, strict=True))
    with Elsewhere(truth, profiles=str(profiles)) as simulation:
        judge = BellJudge(simulation)
        return [
            judge.trial(f"{verb} {colours[side]} {speed}", verb, side, speed)
            for verb, side, speed in itertools.product(bells.VERBS, bells.SIDES, bells.TICKS)
        ]


def score_command(truth: Truth, profiles: Path, random: np.random.Generator) -> TableTrial:
    """One random command of two actions, on a new row of objects."""
    scene, meaning = random_command(truth.layout, random)
    with Elsewhere(truth, scene=scene, profiles=str(profiles)) as simulation:
        return TableJudge(simulation).trial(meaning)
