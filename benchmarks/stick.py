"""Stick control against its targets: `python benchmarks/stick.py [signals] [gestures] [steps]`."""

import argparse
import time
from pathlib import Path
from unittest import mock

import numpy as np
from stick_gestures import REPETITIONS, TRIALS, USERS, lesson
from stick_signals import PEAKS, SIGNALS, peaks, segment

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.body.steering import JOG_SPEED, Steering
from linkbot.motion.stick import butterfly, network
from linkbot.motion.stick.fitting import fit
from linkbot.storage.stick_model import load_stick_model

OURS, PLAIN = "ours", "ours without butterflies"


def train_ours(name, clips, random):
    layer = butterfly.features if name == OURS else lambda window: window.reshape(*window.shape[:-2], -1)
    trained = fit(clips, random, layer=layer)

    def respond(inputs):
        with mock.patch.object(network, "features", layer):
            return np.array([list(map(network.Run(trained, 1).step, one)) for one in inputs])

    return respond


def signals(options):
    from stick_paper import MODELS, train_paper

    for title in options.signal or SIGNALS:
        random = np.random.default_rng(options.seed)
        clips, unseen = ([SIGNALS[title](random) for _ in range(count)] for count in (2000, 100))
        given, wanted = map(np.array, zip(*unseen, strict=True))
        errors = {}
        for name in (*MODELS, PLAIN, OURS):
            began = time.process_time()
            if name in MODELS:
                respond = train_paper(name, clips, options.seconds, options.seed)
            else:
                respond = train_ours(name, clips, random)
            seconds, outputs = time.process_time() - began, respond(given)
            errors[name] = np.sqrt(np.mean(segment(outputs - wanted) ** 2))
            line = f"{title}, {name}: RMSE {errors[name]:.4f}, {seconds:.0f} CPU s"
            if title != "step":
                shares = np.mean(peaks(outputs) / peaks(wanted), axis=0)
                line += f"; peaks at {PEAKS} Hz: {', '.join(f'{share:.0%}' for share in shares)}"
            print(line, flush=True)
        best = min(MODELS, key=errors.get)
        print(
            f"{title}: ours has {errors[OURS] / errors[best]:.2f} of the RMSE of {best} (target: 0.5), "
            f"and {errors[OURS] / errors[PLAIN]:.2f} of its own without butterflies\n"
        )


def gestures(options):
    for title, user in USERS.items():
        found = lesson(user, options.seed)
        print(
            f"{title}: {REPETITIONS} repetitions of each train in {found['seconds']:.1f} CPU s (target: 20). "
            f"Alone: RMSE {found['alone_rmse']:.3f} rad, "
            f"the other arm rises at most {found['idle_height']:.0%}. "
            f"Overlapping: both arms within 20% of their height in {found['both_right']} of {TRIALS} "
            f"(target: all), RMSE {found['both_rmse']:.3f} rad",
            flush=True,
        )


def steps(options):
    model = load_stick_model(Path(__file__).parents[1] / "tests" / "stored" / "stick-1.safetensors")
    pushes = np.random.default_rng(options.seed).uniform(-1, 1, (40, 6)).repeat(50, axis=0)
    for name, mode in (("nao", "gestures"), ("nao", "jogging"), ("icub", "jogging")):
        robot = load_robot(name)
        steering, pose, run, times = (
            Steering(robot, load_layout(robot.scene).table),
            robot.rest_pose,
            model.start(),
            [],
        )
        order = np.argsort(robot.columns(model.joints)) if mode == "gestures" else None
        for axes in pushes:
            began = time.thread_time()
            if mode == "gestures":
                pose = steering.follow(pose, pose, (model.rest_pose + model.step(run, axes))[order])
            else:
                pose = steering.jog(pose, pose, "right", JOG_SPEED * axes[:3])
            times.append(1e3 * (time.thread_time() - began))
        middle, high = np.percentile(times, [50, 99])
        print(f"A step of {mode} on {name}, with its guard: {middle:.2f} CPU ms, p99 {high:.2f} (target: 2)")


parts = {part.__name__: part for part in (signals, gestures, steps)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", default=list(parts))
parser.add_argument("--seed", type=int, default=0, help="Settings were chosen on 100.")
parser.add_argument("--seconds", type=float, default=10, help="CPU time for each of the paper's models.")
parser.add_argument("--signal", action="append", choices=SIGNALS)
arguments = parser.parse_args()
for chosen in arguments.parts:
    parts[chosen](arguments)
