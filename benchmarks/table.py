"""Random two-action commands at iCub's table in physics, through the camera; and what each part costs."""

import argparse
import os
import sys
import time
from collections import Counter

import numpy as np
from tqdm import tqdm

from linkbot.evaluation.simulation import Simulation
from linkbot.evaluation.table_score import random_command, score_table
from linkbot.stack import parts
from linkbot.values.errors import RefusalError
from linkbot.values.situation import Situation


def score(seed, count):
    start = time.perf_counter()
    trials = list(tqdm(score_table(seed, range(count)), total=count, disable=None))
    wall = time.perf_counter() - start
    for trial in trials:
        if trial.fault:
            print(f"{trial.scene}: {trial.meaning}: {trial.fault}")
    right, fallen = (
        sum(not trial.fault for trial in trials),
        sum(bool(trial.knocked_over) for trial in trials),
    )
    skills = Counter(predicate.name for trial in trials for predicate in trial.meaning.predicates)
    print("Actions:", ", ".join(f"{number} {skill}" for skill, number in skills.most_common()))
    print(f"Left the table as asked: {right} of {count} (target: 95 of 100)")
    print(f"Knocked an object over: {fallen} (target: none)")
    print(f"Speed: {sum(trial.seconds for trial in trials) / wall:.0f} times real time")
    return right >= 0.95 * count and not fallen


def report(name, seconds, target=""):
    median, high = 1000 * np.percentile(seconds, [50, 95])
    print(f"{name}: median {median:.2f} ms, p95 {high:.2f} ms" + (f" (target: {target})" if target else ""))


def timed(part, method):
    """The list that fills with the duration of each later call."""
    seconds, call = [], getattr(part, method)

    def timed_call(*arguments):
        start = time.perf_counter()
        try:
            return call(*arguments)
        finally:
            seconds.append(time.perf_counter() - start)

    setattr(part, method, timed_call)
    return seconds


def costs(seed, count):
    with Simulation(robot="icub", scene="guitar,red,violin,blue", frozen=True) as simulation:
        setup, watcher = simulation.setup, parts.vision(simulation.setup)
        simulation.lockstep.tap("joint_states", lambda joints: watcher.on_joint_states(joints, joints.stamp))
        simulation.lockstep.tap("image", lambda picture: watcher.on_image(picture, picture.stamp))
        ticks, looks = timed(simulation.bridge, "tick"), timed(watcher, "look")
        drawings = timed(simulation.camera.drawing, "draw")
        simulation.perform("put guitar right, push red, grasp violin, point blue, push violin left")
    planner = parts.planner(setup)
    plans = timed(planner, "rehearse")
    for number in range(count):
        scene, meaning = random_command(setup.layout, np.random.default_rng([seed, number]))
        try:
            planner.rehearse(
                meaning.predicates, Situation(setup.robot.rest_pose, setup.layout.arrange(scene))
            )
        except RefusalError as refusal:
            print(f"{scene}: {meaning}: {refusal}")
    report("Planning two actions", plans, "tens of ms")
    report("The bridge's tick, with physics", ticks, "about 1 ms")
    report("Drawing an image", drawings)
    report("Finding the objects in it", looks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2014, help="develop on any other")
    parser.add_argument("--commands", type=int, default=100)
    arguments = parser.parse_args()
    passed = score(arguments.seed, arguments.commands)
    costs(arguments.seed, arguments.commands)
    print(f"Load average: {os.getloadavg()[0]:.1f}")
    sys.exit(not passed)
