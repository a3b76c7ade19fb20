"""All 144 patterns of the bell task in physics, through the camera, in lockstep."""

import sys
import time

from linkbot.evaluation.bell_score import score_bells

start = time.perf_counter()
trials = list(score_bells(model=sys.argv[1:]))
wall, simulated = time.perf_counter() - start, sum(trial.seconds for trial in trials)
wrong = [trial for trial in trials if trial.fault]
for trial in wrong:
    print(f"{trial.scene}: {trial.sentence}: {trial.fault}")
print(f"Right: {len(trials) - len(wrong)} of {len(trials)} (target: all)")
print(f"Speed: {simulated / wall:.0f} times real time (target: over 1)")
sys.exit(bool(wrong))
