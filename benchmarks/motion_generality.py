"""Default settings on tasks unlike the bells. The target is every motion right, and named right."""

import argparse
import time

import numpy as np
from motion_tasks import TASKS

from linkbot.api import motion

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tasks", nargs="*", default=[task.__name__ for task in TASKS])
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()

for task in (task for task in TASKS if task.__name__ in options.tasks):
    taught, exact = task(np.random.default_rng(options.seed))
    start = time.perf_counter()
    training = motion.train(taught, seed=options.seed)
    seconds, scores = time.perf_counter() - start, motion.evaluate(training.model, exact)
    total, paths = scores.summary(), [one.distance for one in scores.episodes]
    print(
        f"{task.__name__}: {task.__doc__}\n"
        f"  right {total['right']} of {total['episodes']} (target: all), wrong {total['wrong']}, "
        f"named {total['named_right']}; RMSE {total['rmse']:.3f} rad; "
        f"distance {np.mean(paths):.2f}, worst {max(paths):.2f}; "
        f"tick {training.model.tick} s, {training.updates} updates, {seconds:.1f} s",
        flush=True,
    )
