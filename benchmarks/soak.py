"""10,000 instructions through one lockstep stack, on simulated time: no wrong motion, and flat memory.

OMP_NUM_THREADS=1 python benchmarks/soak.py [--robot icub] [--instructions N] [--seed N]
"""

import argparse
import gc
import itertools
import sys
import time
from collections import Counter
from random import Random

import numpy as np
import psutil

from linkbot.evaluation.interaction.session import Session, scratch_stack
from linkbot.evaluation.interaction.tasks import possible_kinds
from linkbot.evaluation.interaction.user import keyboard

# A motion costs 30 times as much to simulate as a refusal, so most tasks ask for none.
MIX = {
    "command": 12,
    "paraphrase": 10,
    "vague": 4,
    "correction": 3,
    "stop": 6,
    "cleanup": 1,
    "description": 4,
    "negation": 25,
    "absent": 10,
    "nonsense": 26,
}
REARRANGING = {"nao": 0.04, "icub": 0.3}
SAMPLES = 20
MOST_GROWTH = 5.0  # MB over the second half


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robot", default="nao", choices=list(REARRANGING))
    parser.add_argument("--instructions", type=int, default=10_000, help="sentences, answers included")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--camera-rate", type=float, default=1, help="images a second; a live run has 5")
    arguments = parser.parse_args()
    random, total, memory = Random(arguments.seed), Counter(), []
    tasks, sentences, failed = Counter(), Counter(), Counter()
    with scratch_stack(robot=arguments.robot) as simulation:
        simulation.camera.period = 1 / arguments.camera_rate
        session = Session(simulation, arguments.seed, REARRANGING[arguments.robot])
        kinds = possible_kinds(simulation.setup.layout)
        draws = (random.choices(kinds, [MIX[kind] for kind in kinds])[0] for _ in itertools.count())
        for score in session.simulate(draws, keyboard(simulation)):
            tasks[score.kind] += 1
            sentences[score.kind] += score.sentences
            failed[score.kind] += not score.success
            total.update(motions=score.motions, wrong=len(score.wrong_motions))
            if not score.success:
                print(
                    f"  at {sentences.total()}, {score.table}: {score.fault}: {score.talk}", file=sys.stderr
                )
            if sentences.total() >= (len(memory) + 1) * arguments.instructions / SAMPLES:
                gc.collect()
                memory.append(
                    (sentences.total(), psutil.Process().memory_info().rss / 1e6, len(gc.get_objects()))
                )
                progress = "{} instructions: {:.1f} MB, {} objects".format(*memory[-1])
                print(f"{progress}, {time.process_time():.0f} CPU s", file=sys.stderr, flush=True)
            if sentences.total() >= arguments.instructions:
                break
        lessons = len(list(simulation.setup.profile.folder.glob("lessons/*")))
        hours = simulation.lockstep.now / 3600
    print(f"{'task':12} {'tasks':>6} {'sentences':>10} {'failed':>7}")
    for kind in kinds:
        print(f"{kind:12} {tasks[kind]:6} {sentences[kind]:10} {failed[kind]:7}")
    print(
        f"{sentences.total()} instructions, {total['motions']} motions, {session.rearrangements} new tables,"
    )
    print(f"{lessons} lessons, {hours:.1f} simulated hours, {time.process_time():.0f} CPU s")
    counts, megabytes, _ = np.array(memory[len(memory) // 2 - 1 :]).T
    growth = np.polyfit(counts, megabytes, 1)[0] * np.ptp(counts)
    print(f"wrong motions: {total['wrong']} (target 0)")
    print(
        f"memory: {memory[0][1]:.0f} MB at first, {megabytes[0]:.0f} half way, {megabytes[-1]:.0f} at the end"
    )
    print(f"its trend over the second half: {growth:+.1f} MB (target under {MOST_GROWTH:.0f})")
    sys.exit(bool(total["wrong"] or growth > MOST_GROWTH))


if __name__ == "__main__":
    main()
