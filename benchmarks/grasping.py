"""Grasp and put with 3 cm of position error: without feedback, by sight, by touch and by both."""

import argparse
import math
import sys
import time
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np

from linkbot.cores.feedback.attempt import Attempt
from linkbot.cores.feedback.hand import Hand
from linkbot.evaluation.grasp_score import Mishap, score_grasp

TARGET = 0.95
MISHAPS = {
    "none": Mishap(0),
    "paper": Mishap(0.03),
    "height": Mishap(0.03, height=0.02),
    "uncalibrated": Mishap(0.03, height=0.01, tilt=math.radians(2)),
}
# Whether each has sight, touch, force sensors and depth.
METHODS = {
    "no-feedback": (False, False, False, False),
    "sight": (True, False, False, False),
    "touch": (False, True, True, False),
    "both": (True, True, True, False),
    "both-tracking": (True, True, False, False),
    "both-depth": (True, True, True, True),
}


def trial(seed, number, mishap, method):
    sight, touch, force, depth = METHODS[method]

    def take_away(simulation):
        if not sight:  # it keeps the scene that it plans from
            simulation.camera.tick = lambda now: None
        if not force:
            simulation.core.on_left_wrench = simulation.core.on_right_wrench = lambda wrench, now: None

    with ExitStack() as numb:
        if not touch:
            numb.enter_context(patch.object(Hand, "come_down", lambda self, stage: iter(())))
            numb.enter_context(patch.object(Attempt, "shortfall", lambda self: ""))
            numb.enter_context(patch.object(Hand, "carry", lambda self, stage: None))
        return score_grasp(seed, number, mishap, take_away, depth)


def score(seed, count, mishap, method, verbose):
    start = time.process_time()
    trials = [trial(seed, number, MISHAPS[mishap], method) for number in range(count)]
    for number, each in enumerate(trials):
        if verbose and each.fault:
            print(f"  {number} {each.scene}: {each.meaning}: {each.fault}")
    right = [each for each in trials if not each.fault]
    judged = mishap == "paper" and method.startswith("both")
    print(
        f"{mishap}, {method}: {len(right)} of {count} right{' (target: 95%)' * judged}; "
        f"{sum(each.finished and each.undone for each in trials)} reported done though not; "
        f"{sum(bool(each.knocked_over) for each in trials)} knocked over; "
        f"{np.mean([each.seconds for each in right or trials]):.1f} s each; "
        f"{time.process_time() - start:.0f} CPU s",
        flush=True,
    )
    return not judged or len(right) >= TARGET * count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2019, help="develop on any other")
    parser.add_argument("--commands", type=int, default=50)
    parser.add_argument("--errors", nargs="+", choices=MISHAPS, default=["paper"])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--verbose", action="store_true", help="print each failure")
    arguments = parser.parse_args()
    results = [
        score(arguments.seed, arguments.commands, mishap, method, arguments.verbose)
        for mishap in arguments.errors
        for method in arguments.methods
    ]
    sys.exit(not all(results))
