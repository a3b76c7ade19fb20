"""Practice by reward: the paper's two peaks, a moved bell, and a scripted user's verdicts.

python benchmarks/practice.py [peaks] [bell] [verdicts]. The settings were chosen on seeds from 100 up.
"""

import sys
import tempfile
import time

import numpy as np

from linkbot.cores.practice.practised import offset
from linkbot.evaluation.simulation import Simulation
from linkbot.motion.noise_policy import NoisePolicy
from linkbot.stack.options import make_options
from linkbot.stack.practising import begin_practice
from linkbot.stack.setup import Setup

PEAK = 2.04
FRESH = 20  # trials through the stack, for each seed
RINGS = 0.002  # metres by which the button must go down


def paper_reward(a):
    return 0.7 * np.exp(-((a + 1) ** 2) / 4) + 0.7 * np.exp(-((a - 1) ** 2) / 4) - 1.5 * np.exp(-(a**2) / 2)


def peaks():
    """The Gaussian gets a higher rate and more trials, without which it only widens over both peaks."""
    for name, units, rate, updates in (("transformed noise", 3, 0.5, 150), ("Gaussian", 0, 4.0, 1000)):
        shares, rewards = [], []
        for seed in range(10):
            random, policy = np.random.default_rng(seed), NoisePolicy.untrained(1, 0, units)
            states = np.zeros((200, 0))
            for _ in range(updates):
                noise = random.standard_normal((200, 1))
                reward = paper_reward(policy.act(states, noise))[:, 0]
                policy = policy.improved(states, noise, reward - reward.mean(), rate, random)
            actions = policy.act(np.zeros((10_000, 0)), random.standard_normal((10_000, 1)))
            shares.append([np.mean(abs(actions - peak) < 0.75) for peak in (-PEAK, PEAK)])
            rewards.append(paper_reward(actions).mean())
        found = (np.array(shares) >= 0.3).sum(axis=1)
        print(
            f"{name}: both peaks in {sum(found == 2)} of 10 seeds, one in {sum(found == 1)}; "
            f"the lesser peak holds {np.min(shares):.0%} to {np.min(shares, axis=1).max():.0%} of actions; "
            f"reward {min(rewards):.2f} to {max(rewards):.2f} of at most {paper_reward(PEAK):.2f}"
        )


def bell():
    hits = 0
    for seed in range(10, 16):
        random, side = np.random.default_rng(seed), ("left", "right")[seed % 2]
        # Outwards there is less room: beyond 3.5 cm the bell leaves the camera's view, and is refused.
        outwards = random.uniform(0.03, 0.035) if seed % 3 == 0 else -random.uniform(0.035, 0.055)
        move = np.array([random.uniform(-0.025, 0.005), outwards if side == "left" else -outwards])
        spot = np.add((0.165, 0.075 if side == "left" else -0.075), move)
        with tempfile.TemporaryDirectory() as profiles:
            with Simulation(scene=scene(side, spot), profiles=profiles) as robot:
                wall, cpu = time.perf_counter(), time.process_time()
                began = robot.say("practise hit red fast")[-1]
                robot.lockstep.run(
                    100, until=lambda began=began, events=robot.events: events[-1] is not began
                )
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                outcome = robot.events[-1]["text"]
            with Simulation(scene=scene(side, spot), profiles=profiles, frozen=True) as restarted:
                own = sum(fresh_trials(restarted, side, spot, random))
        hits += own
        print(
            f"seed {seed}: {side} bell moved by {np.round(100 * move, 1)} cm; {wall:.1f} s, {cpu:.1f} CPU s "
            f'(target 60 s); {own} of {FRESH} fresh hits. "{outcome}"'
        )
    print(f"hits after practice: {hits} of {6 * FRESH}, {hits / (6 * FRESH):.1%} (target 95%)")


def scene(side, spot):
    red = f"red@{spot[0]:.4f}:{spot[1]:.4f}"
    return f"{red},green" if side == "left" else f"green,{red}"


def fresh_trials(robot, side, spot, random):
    """Through camera, gate, core, guard and physics, with the bell set down anew within 1 cm each time."""
    buttons = []
    robot.lockstep.tap("world", lambda world: buttons.append(world.angles[-2:].min()))
    for trial in range(FRESH):
        nudge = 0.01 * np.sqrt(random.random()) * np.exp(2j * np.pi * random.random())
        robot.lockstep.send("arrange", scene(side, spot + np.array([nudge.real, nudge.imag])))
        robot.lockstep.run(0.5)
        buttons.clear()
        events = robot.say(("hit red fast", f"hit {side} fast", "hit red fast", "hit red slowly")[trial % 4])
        touched = [event["object"] for event in events if event.kind == "touched"]
        yield touched == ["red"] and min(buttons) <= -RINGS and any(event.kind == "done" for event in events)


def verdicts():
    """A scripted user wants the hand 3 cm elsewhere, and says "good" within 2.5 cm of that."""
    errors = []
    for seed in range(20):
        wish = np.random.default_rng([seed, 1]).standard_normal(3)
        wish *= 0.03 / np.linalg.norm(wish)
        with tempfile.TemporaryDirectory() as profiles:
            practice = begin_practice("point red fast", Setup(make_options({"profiles": profiles})), seed)
            for _ in range(30):
                practice.judge(bool(np.linalg.norm(practice.propose()[1] - wish) < 0.025))
                best = offset(practice.practised, practice.practised.policy.likeliest(np.zeros(2)))
                errors.append(100 * np.linalg.norm(best - wish))
    for count in (10, 20, 30):
        after = errors[count - 1 :: 30]
        print(f"after {count} verdicts: {np.mean(after):.1f} cm off (worst {max(after):.1f}; 3.0 before)")


if __name__ == "__main__":
    for part in (peaks, bell, verdicts):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
