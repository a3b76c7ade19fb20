"""The paper's table, in its units: trained with noise of 0.005, scored against the clean motion.

As in the paper, the network hears all 144 patterns in one unbroken stream, in a random order and with
waits of 3 to 25 steps. A behaviour is wrong if another of the eight is nearer to the generated motion.
"""

import argparse
import itertools

import joblib
import numpy as np

from linkbot.api import motion
from linkbot.body.bells import SIDES, TICKS, VERBS, bell_episodes, bell_motion, joint_ranges
from linkbot.motion.bell_sets import SIZES, split
from linkbot.motion.scaling import paper_scale

BEHAVIOURS = {name: bell_motion(*name) for name in itertools.product(VERBS, SIDES, TICKS)}
REST = bell_episodes()[0].motion.poses[0]
UNITS = paper_scale(bell_episodes()[0].motion.joints, joint_ranges()).gain
WAITING_STEPS = 100_000
WORST_UNSEEN = {72: 0.010, 48: 0.027}


def rms(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def is_same(first, second):
    return np.array_equal(first.poses, second.poses)


def obey(model, state, episode, wait):
    """The state afterwards, the joint RMSE, and whether the behaviour was right."""
    scene, wanted = model.see(episode.scene)[None], episode.motion.poses
    listening = model.listening_steps(episode.words)
    cues = np.concatenate(
        [model.cues(scene, wait), model.cues(scene, listening + len(wanted), [episode.words])]
    )
    run = model.network.run(state, cues)
    poses = model.joint_scale.outward(run.poses[wait + listening :, 0])
    nearest = min(BEHAVIOURS.values(), key=lambda other: rms(other.at(episode.motion.times) - poses))
    return run.end, rms((poses - wanted) * UNITS), is_same(nearest, episode.motion)


def wait_and_obey(model, episodes):
    """In all nine arrangements: the worst RMSE while waiting, and how many of the 144 patterns follow."""
    scenes, which = np.unique([model.see(one.scene) for one in episodes], axis=0, return_inverse=True)
    state, squares = model.settled(scenes), 0
    for _ in range(WAITING_STEPS // 5000):
        run = model.network.run(state, model.cues(scenes, 5000))
        state = run.end
        squares += np.mean(((model.joint_scale.outward(run.poses) - REST) * UNITS) ** 2, axis=(0, 2))
    own = [type(state)(state.potentials[[copy]], state.planned[:, [copy]]) for copy in which.ravel()]
    obeyed = sum(obey(model, start, one, 0)[2] for start, one in zip(own, episodes, strict=True))
    return np.sqrt(squares.max() * 5000 / WAITING_STEPS), obeyed


def trial(size, seed, analogies):
    model = motion.train(
        f"bells-{size}", seed=seed, settings=motion.TrainingSettings(analogies=analogies)
    ).model
    episodes, random = bell_episodes(), np.random.default_rng(seed)
    state, errors, wrong = model.settled(model.see(episodes[0].scene)[None]), {}, 0
    for episode in random.permutation(episodes):
        state, errors[episode.name], right = obey(model, state, episode, random.integers(3, 26))
        wrong += not right
    if size == 144:
        figure = f"RMSE {rms(list(errors.values())):.4f} (target: 0.0030)"
    else:
        worst = max(errors[one.name] for one in split(size, seed)[1])
        figure = f"worst unseen {worst:.4f} (target: {WORST_UNSEEN[size]:.3f})"
    waiting, obeyed = wait_and_obey(model, episodes)
    names = [tuple((motion.name(model, one.motion) or "").split()) for one in episodes]
    named = sum(
        name in BEHAVIOURS and is_same(BEHAVIOURS[name], one.motion)
        for name, one in zip(names, episodes, strict=True)
    )
    return (
        f"{size:3} patterns, seed {seed}: {figure}, {wrong} wrong (0); "
        f"waiting {waiting:.4f} (0.0015), then {obeyed} obeyed (144); {named} named (144)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--no-analogies", action="store_true", help="train on the shown patterns alone")
    options = parser.parse_args()
    cases = itertools.product(options.sizes, options.seeds, [not options.no_analogies])
    for line in joblib.Parallel(-1, return_as="generator")(joblib.delayed(trial)(*case) for case in cases):
        print(line, flush=True)
