"""The built-in set `throws`: slow throws and turns as an uneven teacher shows them, and what to imagine."""

import numpy as np

from linkbot.body.throws import TURNS, throw, turn
from linkbot.motion.settings import TrainingSettings
from linkbot.values.episode import Episode, Motion
from linkbot.values.words import Words

SETTINGS = TrainingSettings(tick=0.03, updates=1500, analogies=False)  # the paper's tick
SLOW_SPEEDS = np.geomspace(1.5, 3, 8)  # radians a second
USUAL_SPEED = float(np.exp(np.log(SLOW_SPEEDS).mean()))
FAST = 3  # times that
WISHES = (
    f"throw fast = throw x{FAST}",
    *(f"throw {side}" for side in TURNS),
    *(f"throw {side} fast = throw {side} x{FAST}" for side in TURNS),
)

_TURN_REPEATS = 3
_UNEVEN = 0.02  # of a repeat's size and of its duration
_NOISE = 0.002  # radians


def shown_throws(seed: int) -> list[Episode]:
    """The throws come first, in the order of `SLOW_SPEEDS`."""
    random = np.random.default_rng(seed)
    shown = [("throw", throw(speed)) for speed in SLOW_SPEEDS]
    shown += [(side, turn(side)) for side in TURNS] * _TURN_REPEATS
    episodes = []
    for number, (word, motion) in enumerate(shown, 1):
        size, stretch = random.normal(1, _UNEVEN, 2)
        poses = motion.poses[0] + size * (motion.poses - motion.poses[0])
        uneven = Motion(motion.joints, stretch * motion.times, poses + random.normal(0, _NOISE, poses.shape))
        episodes.append(Episode(f"{word}-{number}.csv", (word,), uneven))
    return episodes


def ideal_throws() -> list[Episode]:
    """The teacher's own motion for each sentence, shown or not. These are only for scoring."""
    motions: dict[Words, Motion] = {(side,): turn(side) for side in TURNS}
    for side in ("", *TURNS):
        for adverb, pace in (("", 1), ("fast", FAST)):
            motions[tuple(f"throw {side} {adverb}".split())] = throw(pace * USUAL_SPEED, side)
    return [Episode(f"{'-'.join(words)}.csv", words, motion) for words, motion in motions.items()]
