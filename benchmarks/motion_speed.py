"""Time and memory of training, adding, scoring and running an MTRNN."""

import argparse
import sys
import tempfile
import timeit
from dataclasses import replace
from pathlib import Path

import numpy as np
import processes

from linkbot.api import motion
from linkbot.body.bells import bell_episodes
from linkbot.motion.bell_sets import with_noise
from linkbot.values.paths import MODELS

SHIPPED = MODELS / "bells.safetensors"
LIVE_START = f"""
import pathlib, linkbot.motion.naming, linkbot.motion.rehearsal as r, linkbot.storage.motion_model as s
model = s.load_motion_model(pathlib.Path({str(SHIPPED)!r}))
r.rehearse(model, ("hit", "left", "fast"), dict.fromkeys(model.scene_features, 0.5))
"""


def linkbot(title, target, *arguments, **environment):
    cost = processes.linkbot(*arguments, **environment)
    print(f"{title}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB (target: {target})", flush=True)
    return np.array([cost.seconds, cost.megabytes])


def best_of(work, number):
    return min(timeit.repeat(work, number=number, repeat=7)) / number


def commands(folder):
    out, budget = ["--out", folder / "model"], "30 s, 1000 MB"
    linkbot("train bells, nothing compiled yet", budget, "train", "bells", *out, NUMBA_CACHE_DIR=str(folder))
    costs = []
    for copies in (1, 10):
        episodes = [
            replace(one, name=f"{n}-{one.name}")
            for n in range(copies)
            for one in with_noise(bell_episodes(), n)
        ]
        motion.write_demonstrations(folder / str(copies), episodes)
        costs.append(
            linkbot(f"train, {len(episodes)} noisy files", budget, "train", folder / str(copies), *out)
        )
    print(
        "Ten times the episodes: {:.1f} times the time, {:.1f} times the memory (target: 10)".format(
            *costs[1] / costs[0]
        )
    )
    linkbot("eval, 144 files", "none", "eval", folder / "model", folder / "1")
    linkbot(
        "eval --report", "none", "eval", folder / "model", folder / "1", "--report", folder / "report.html"
    )


def adding(folder):
    model, random = motion.load(SHIPPED), np.random.default_rng(0)

    def wave(name, seconds, noise):
        times = np.arange(0, seconds, 0.02)
        phase, poses = times / seconds, np.tile(model.rest_pose, (len(times), 1))
        poses[:, model.joints.index("RShoulderPitch")] -= 1.5 * np.tanh(3 * np.sin(np.pi * phase) ** 2)
        poses[:, model.joints.index("RElbowRoll")] += 0.4 * np.sin(np.pi * phase) * np.sin(6 * np.pi * phase)
        poses += random.normal(0, noise, poses.shape) + random.normal(0, noise, len(model.joints))
        return motion.Episode(name, ("wave", "hello"), motion.Motion(model.joints, times, poses))

    motion.write_demonstrations(folder / "wave", [wave(f"{seconds}", seconds, 0.02) for seconds in (6, 7, 8)])
    arguments = ["train", folder / "wave", "--add-to", SHIPPED, "--out", folder / "grown"]
    linkbot("Adding a motion from three noisy demonstrations", "15 s", *arguments)
    grown = motion.load(folder / "grown")
    print("  The new motion.", motion.evaluate(grown, [wave("exact", 7, 0)]))
    print("  Bells before.", motion.evaluate(model, "bells"))
    print("  Bells after.", motion.evaluate(grown, "bells"))


def running(_):
    model, episode = motion.load(SHIPPED), bell_episodes()[0]
    scene = model.see(episode.scene)[None]
    state, cues = model.settled(scene), model.cues(scene, 1000)
    alone = best_of(lambda: model.network.run(state, cues[:1]), 1000)
    rehearsal = best_of(lambda: motion.rehearse(model, "hit red slowly", episode.scene), 20)
    in_run = best_of(lambda: model.network.run(state, cues), 5) / 1000
    print(f"One step: {alone * 1e6:.1f} µs by itself, {in_run * 1e6:.1f} µs in a run (target: 50 µs)")
    print(f"Rehearsal: {rehearsal * 1e3:.1f} ms")
    print(f"Naming: {best_of(lambda: motion.name(model, episode.motion), 20) * 1e3:.1f} ms")
    first = processes.python("-c", LIVE_START).seconds
    print(f"From a new process to the first rehearsal: {first:.2f} s (target: 1 s)")


def updating(_):
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    import torch
    from threadpoolctl import threadpool_limits
    from torch_mtrnn import torch_gradient

    from linkbot.motion.soap import Soap
    from linkbot.motion.unroll import Unroll, Window

    network, random, steps, streams = motion.load(SHIPPED).network, np.random.default_rng(0), 140, 16
    inputs = 0.3 * random.standard_normal((steps + 3, streams, network.wiring.inputs), np.float32)
    window, unroll = Window(inputs, np.zeros_like(inputs[..., :10])), Unroll(network, steps, streams, True)
    jitter = np.zeros((steps, *unroll.potentials.shape), np.float32)
    optimisers = [(block, Soap(network.weights[block])) for block in network.wiring.blocks]

    def ours():
        unroll.forward(window, jitter)
        return unroll.backward(window)

    def theirs():
        return torch_gradient(network, window, jitter, unroll.potentials, unroll.outputs[-3:], True)[0]

    def update(gradient_of):
        gradient = gradient_of()
        for block, optimiser in optimisers:
            optimiser.step(gradient[block], 1e-6, 0)

    with threadpool_limits(1, "blas"):
        own, rivals = best_of(lambda: update(ours), 40), []
        for threads in (1, 2):
            torch.set_num_threads(threads)
            rivals.append(best_of(lambda: update(theirs), 20))
    print(
        f"Update, {streams} streams by {steps} steps: {own * 1e3:.2f} ms, and {min(rivals) * 1e3:.1f} ms "
        f"with PyTorch autograd; {min(rivals) / own:.1f} times faster (target: 5)"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, adding, running, updating)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    for name in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
