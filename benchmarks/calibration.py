"""Calibrates in simulated rooms that differ from the usual one, and scores the stack there in physics."""

import math
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from linkbot.evaluation.calibration_score import calibrate_in, score_behaviours, score_command
from linkbot.evaluation.classroom import Truth, askew, moved_bells, moved_table
from linkbot.values.errors import LinkbotError

FIRST_SEED = 1000  # the procedure was developed on seeds below 10
HIGHER = 0.03
# Both bells the same way, and each the other's mirror image. 0 is away from the robot, and 90 to its left.
TURNS = range(0, 360, 45)
DIRECTIONS = list(dict.fromkeys([(turn, turn) for turn in TURNS] + [(turn, -turn % 360) for turn in TURNS]))
COMMANDS = 8


def right(trials):
    return sum(not trial.fault for trial in trials)


def bells(folder):
    rooms = {f"left {left}, right {other}": moved_bells(HIGHER, left, other) for left, other in DIRECTIONS}
    inwards = moved_bells(HIGHER, 270, 90)
    rooms["smaller bells of two heights, other hues"] = replace(
        inwards,
        thing=replace(inwards.thing, radius=0.022, height=0.036),
        heights={"left": 0.036, "right": 0.046},
        colours=inwards.colours | {"red": 18, "green": 155},
    )
    rooms["larger bells"] = replace(
        moved_bells(0.01, 290, 70, 0.02), thing=replace(inwards.thing, radius=0.04, height=0.06)
    )
    scores, errors, seconds = [], [], []
    for seed, (name, layout) in enumerate(rooms.items(), FIRST_SEED):
        truth, profiles = Truth(askew("nao", np.random.default_rng(seed)), layout), folder / str(seed)
        start = time.perf_counter()
        try:
            found = calibrate_in(truth, seed, profiles).layout
        except LinkbotError as refusal:
            print(f"{name}: refused. {refusal}", flush=True)
            continue
        seconds.append(time.perf_counter() - start)
        errors += [math.dist(top(found, side), top(layout, side)) for side in layout.places]
        before, trials = score_behaviours(truth, folder / "none"), score_behaviours(truth, profiles)
        scores.append(right(trials))
        faults = "".join(f" {trial.sentence}: {trial.fault}." for trial in trials if trial.fault)
        print(f"{name}: {right(before)} of 8 before, {right(trials)} of 8 after.{faults}", flush=True)
    print(f"Accepted: {len(scores)} of {len(rooms)}. Right: {sum(scores)} of {8 * len(scores)} (target: all)")
    print(
        f"Error of a bell's top: median {1000 * np.median(errors):.1f} mm, most {1000 * max(errors):.1f} mm"
    )
    print(f"Computing: median {np.median(seconds):.0f} s, most {max(seconds):.0f} s (target: under 60 s)")
    return min(scores) == 8


def top(layout, side):
    return (*layout.places[side], layout.middle_height(side) + layout.thing.height / 2)


def blocks(folder):
    before, after = [], []
    for seed, change in enumerate([(HIGHER, 0.02), (-HIGHER, 0), (0.015, -0.02)], FIRST_SEED):
        truth, profiles = (
            Truth(askew("icub", np.random.default_rng(seed)), moved_table(*change)),
            folder / str(seed),
        )
        calibrate_in(truth, seed, profiles)
        for trials, profile in ((before, folder / "none"), (after, profiles)):
            trials += [
                score_command(truth, profile, np.random.default_rng([seed, n])) for n in range(COMMANDS)
            ]
    for trial in after:
        if trial.fault:
            print(f"{trial.scene}: {trial.meaning}: {trial.fault}")
    print(f"iCub's commands: {right(before)} of {len(before)} before, {right(after)} after (target: 90%)")
    return right(after) >= 0.9 * len(after)


with tempfile.TemporaryDirectory() as name:
    parts = [{"nao": bells, "icub": blocks}[robot] for robot in sys.argv[1:] or ("nao", "icub")]
    sys.exit(not all([part(Path(name)) for part in parts]))  # noqa: C419 (run every part)
