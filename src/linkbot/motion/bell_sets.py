"""The paper's three data sets: 144, 72 or 48 of the bell task's patterns, with sensor noise."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.body.bells import bell_episodes, joint_ranges, odd_scene_episodes
from linkbot.motion.scaling import paper_scale
from linkbot.values.episode import Episode

SIZES = (144, 72, 48)
NOISE = 0.005  # in the paper's units
_ODD_DRAWS = 4  # with fewer, a hue between two taught ones may bring the wrong arm


def shipped_episodes(seed: int) -> list[Episode]:
    """All patterns, and scenes with a bell missing or of another colour, without noise."""
    draws = range(seed * _ODD_DRAWS, (seed + 1) * _ODD_DRAWS)
    return bell_episodes() + [episode for draw in draws for episode in odd_scene_episodes(draw)]


def split(size: int, seed: int) -> tuple[list[Episode], list[Episode]]:
    """The patterns to train on and those held out, both clean.

    The patterns fall into 36 cells, by arrangement and by the words that name the bell. A cell holds
    four: two verbs at two speeds. Cells give up their patterns in turn, in a seeded order, each time
    one whose sentence, and then whose verb and speed, have been drawn least. So every word,
    behaviour and arrangement is shown.
    """
    random, episodes = np.random.default_rng(seed), bell_episodes()
    cells = defaultdict(list)
    for index in random.permutation(len(episodes)):
        episode = episodes[index]
        cells[tuple(episode.scene.values()), episode.words[1:-1]].append(episode)
    drawn: Counter[object] = Counter()
    taught = []
    for cell in (list(cells.values()) * 4)[:size]:
        episode = min(cell, key=lambda one: (drawn[one.words], drawn[one.words[0], one.words[-1]]))
        drawn.update([episode.words, (episode.words[0], episode.words[-1])])
        cell.remove(episode)
        taught.append(episode)
    return [one for one in episodes if one in taught], [one for one in episodes if one not in taught]


def with_noise(episodes: Sequence[Episode], seed: int) -> list[Episode]:
    """Gaussian noise on every joint angle and every visual feature."""
    random = np.random.default_rng([seed, 1])
    scale = paper_scale(episodes[0].motion.joints, joint_ranges())
    assert scale is not None
    noisy = []
    for episode in episodes:
        poses = episode.motion.poses + random.normal(0, NOISE, episode.motion.poses.shape) / scale.gain
        scene = {name: value + random.normal(0, NOISE) for name, value in episode.scene.items()}
        noisy.append(replace(episode, motion=replace(episode.motion, poses=poses), scene=scene))
    return noisy
