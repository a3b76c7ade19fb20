"""The paper's analyses of a trained network (its section 5.2), for any vocabulary."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from linkbot.motion.model import MotionModel
from linkbot.motion.naming import name_motion
from linkbot.motion.rehearsal import perform
from linkbot.values.episode import Floats, Motion
from linkbot.values.words import Words

_MOST_EPISODES = 192
_RECOVERY_STEPS = 200

Axis = tuple[str, str]  # two words that stand for each other


@dataclass(frozen=True, eq=False)
class Traces:
    """Each behaviour's internal states, averaged over the sentences and scenes that ask for it."""

    names: list[Words]
    fast: Floats  # behaviour, step, unit
    slow: Floats
    link_step: int  # the last step before the motion

    @property
    def link_points(self) -> Floats:
        return self.slow[:, self.link_step]

    def edges(self) -> dict[Axis, list[tuple[int, int]]]:
        """Pairs of behaviours whose names differ in one word: the edges of the paper's cube."""
        edges = defaultdict(list)
        for (i, first), (j, second) in itertools.permutations(enumerate(self.names), 2):
            swaps = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
            if len(first) == len(second) and len(swaps) == 1 and swaps[0][0] < swaps[0][1]:
                edges[swaps[0]].append((i, j))
        return {axis: pairs for axis, pairs in edges.items() if len(pairs) > 1}

    def cosines(self) -> tuple[dict[Axis, float], dict[tuple[Axis, Axis], float]]:
        """The least cosine among each axis's edges (1 if parallel), and that between axes (0 if square)."""
        points = self.link_points
        arrows = {
            axis: _unit(np.array([points[j] - points[i] for i, j in pairs]))
            for axis, pairs in self.edges().items()
        }
        means = {axis: _unit(vectors.mean(axis=0)) for axis, vectors in arrows.items()}
        return (
            {axis: float((vectors @ vectors.T).min()) for axis, vectors in arrows.items()},
            {
                (a, b): abs(float(means[a] @ means[b]))
                for a, b in itertools.combinations(means, 2)
                if not {*a} & {*b}
            },
        )


@dataclass(frozen=True, eq=False)
class Recovery:
    """After a push of +1 to each slow unit in turn, at rest. Both run by step and pushed unit."""

    state_gap: Floats  # distance of the slow layer from its resting state
    joint_gap: Floats  # radians, of the joint that is farthest from where it rested


def traces(model: MotionModel) -> Traces:
    """As in the paper, only sentences of the commonest length count, so that their words line up."""
    prompts = model.repertoire.prompts
    length = Counter(len(prompt.words) for prompt in prompts).most_common(1)[0][0]
    prompts = [prompt for prompt in prompts if len(prompt.words) == length]
    prompts = prompts[:: -(-len(prompts) // _MOST_EPISODES)]
    scenes, link = np.array([prompt.scene for prompt in prompts]), model.listening_steps(prompts[0].words)
    run = perform(model, [prompt.words for prompt in prompts], scenes, model.settled(scenes))
    times, groups = np.arange(len(run.poses)) * model.tick, defaultdict(list)
    for copy, prompt in enumerate(prompts):
        motion = Motion(model.joints, times, model.joint_scale.outward(run.poses[:, copy]))
        groups[name_motion(model, motion) or prompt.words].append(copy)
    names, fast = sorted(groups), model.network.wiring.fast
    states = np.array([run.potentials[:, groups[name]].mean(axis=1) for name in names], float)
    return Traces(names, states[..., :fast], states[..., fast:], link - 1)


def principal_components(states: Floats, count: int) -> tuple[Floats, Floats]:
    """`states` in their first components, and each component's share of the variance."""
    centred = states - states.reshape(-1, states.shape[-1]).mean(axis=0)
    rows = centred.reshape(-1, states.shape[-1])
    variances, directions = np.linalg.eigh(rows.T @ rows)
    return centred @ directions[:, ::-1][:, :count], variances[::-1][:count] / (variances.sum() + 1e-30)


def recovery(model: MotionModel) -> Recovery:
    wiring, scene = model.network.wiring, model.repertoire.prompts[0].scene[None]
    # The last copy is not pushed, and shows where the others should return to.
    pushes = np.eye(wiring.slow + 1, wiring.units, wiring.fast)
    start = model.settled(scene).copies(len(pushes)).nudged(pushes)
    run = model.network.run(start, model.cues(scene.repeat(len(pushes), axis=0), _RECOVERY_STEPS))
    slow, poses = run.potentials[..., wiring.fast :], model.joint_scale.outward(run.poses)
    return Recovery(
        np.linalg.norm(slow[:, :-1] - slow[:, -1:], axis=2), np.abs(poses[:, :-1] - poses[:, -1:]).max(axis=2)
    )


def expected_spread(model: MotionModel, words: Words, scene: Floats) -> Floats:
    """The variance layer's standard deviation for each joint, in radians, from the first pose on."""
    run = perform(model, [words], scene[None], model.settled(scene[None]))
    first = model.listening_steps(words) + model.approach - model.delay
    return np.sqrt(model.network.variances(run.potentials[max(first, 0) :, 0])) / model.joint_scale.gain


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)
