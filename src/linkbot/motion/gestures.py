"""A made-up gesture task, performed as unevenly as a person would. For examples, tests and benchmarks."""

import itertools
from collections.abc import Callable

import numpy as np

from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.words import split_words

_ARM = ("shoulder", "elbow", "wrist")
JOINTS = (*(f"{side}_{joint}" for side in ("left", "right") for joint in _ARM), "neck")
REST = np.array([0.9, -0.4, 0.1, 0.9, 0.4, -0.1, 0.0])
_SECONDS = {"slowly": 6.0, "quickly": 3.5}

# Shoulder, elbow and wrist, from the phase (0 to 1) and a swell that rises from 0 and falls back.
_SHAPES: dict[str, Callable[[Floats, Floats], list[Floats]]] = {
    "wave": lambda p, s: [
        -1.2 * np.tanh(3 * s),
        0.5 * s * np.sin(6 * np.pi * p),
        0.3 * s * np.cos(6 * np.pi * p),
    ],
    "lift": lambda p, s: [-1.4 * s, -0.3 * s, 0 * s],
    "stir": lambda p, s: [0.5 * s * np.sin(4 * np.pi * p), 0.6 * s * np.cos(4 * np.pi * p), 0.4 * s],
    "knock": lambda p, s: [-0.5 * s, 0.8 * np.sin(2 * np.pi * p) ** 2, -0.6 * s * p],
}
SENTENCES = tuple(" ".join(words) for words in itertools.product(_SHAPES, ("left", "right"), _SECONDS))


def gesture(sentence: str, rate: float = 30, random: np.random.Generator | None = None) -> Motion:
    """One of `SENTENCES`: exact, or with `random` as a person might show it.

    A person's tempo, rhythm, size, starting pose and dead time vary, and the sensor adds noise.
    """
    verb, side, speed = sentence.split()
    seconds, lead, rhythm, size = _SECONDS[speed], 0.3, np.zeros(2), 1.0
    if random:
        seconds, lead = seconds * random.uniform(0.85, 1.15), random.uniform(0, 0.6)
        rhythm, size = random.normal(0, 0.025, 2), random.normal(1, 0.05)
    times = np.arange(0, lead + seconds + 0.3, 1 / rate)
    phase = np.clip((times - lead) / seconds, 0, 1)
    phase += rhythm @ np.sin(np.pi * np.outer([1, 2], phase))
    arm = size * np.column_stack(_SHAPES[verb](phase, np.sin(np.pi * phase) ** 2))
    poses = np.tile(REST, (len(times), 1))
    poses[:, slice(0, 3) if side == "left" else slice(3, 6)] += arm * (1 if side == "left" else [1, -1, -1])
    if random:
        poses += random.normal(0, 0.03, len(REST)) + random.normal(0, 0.01, poses.shape)
    return Motion(JOINTS, times, poses)


def demonstrate(
    sentences: tuple[str, ...] = SENTENCES, repeats: int = 3, rate: float = 30, seed: int = 0
) -> list[Episode]:
    random = np.random.default_rng(seed)
    return [
        Episode(
            f"{sentence.replace(' ', '-')}-{take}.csv", split_words(sentence), gesture(sentence, rate, random)
        )
        for sentence in sentences
        for take in range(repeats)
    ]
