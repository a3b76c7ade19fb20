"""From a few takes of each gesture to a model. Varied and overlapped copies stand in for takes never made."""

from collections.abc import Sequence

import numpy as np

from linkbot.motion.stick.fitting import UPDATES, Clip, fit
from linkbot.motion.stick.model import StickModel
from linkbot.motion.stick.takes import MOST_TAKES, check_alike, take_of
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.stick import DEAD_ZONE

_STEPS = 100_000  # of varied copies, in all
_FADE = 10  # steps in which a take that ends elsewhere is brought back to rest
_SLACK = 0.05  # of a full deflection, beyond the furthest that was taught
# Shares of the copies.
_OVERLAPPED, _HELD, _FORCEFUL, _NUDGES, _IDLE = 0.4, 0.35, 0.15, 0.1, 0.1


def train(
    episodes: Sequence[Episode], seed: int = 0, device: str = "pad", updates: int = UPDATES
) -> StickModel:
    if not 0 < len(episodes) <= MOST_TAKES:
        raise LinkbotError(f"There are {len(episodes)} takes; give from 1 to {MOST_TAKES}.")
    takes, random = [take_of(episode) for episode in episodes], np.random.default_rng(seed)
    for take in takes:
        check_alike(take, takes[0].joints, len(takes[0].neutral))
    neutral = np.median([take.neutral for take in takes], axis=0)
    used = np.flatnonzero(np.max([np.abs(take.axes - neutral).max(axis=0) for take in takes], 0) >= DEAD_ZONE)
    gestures: dict[str, list[Clip]] = {}
    for take in takes:
        clip = _faded((take.axes - neutral)[:, used]), _faded(take.poses - take.poses[0])
        gestures.setdefault(take.gesture, []).append(clip)
    felt, span = (_envelope([[clip[side] for clip in own] for own in gestures.values()]) for side in (0, 1))
    felt = (felt + np.array([[-_SLACK], [_SLACK]])).clip(-1 - neutral[used], 1 - neutral[used])
    clips, steps = [], 0
    while steps < _STEPS:
        axes, offsets = _invented(list(gestures.values()), random)
        clips.append((axes.clip(*felt), offsets))
        steps += len(axes)
    rest, network = np.median([take.poses[0] for take in takes], axis=0), fit(clips, random, updates)
    axes_used, joints = tuple(used.tolist()), takes[0].joints
    return StickModel(network, axes_used, neutral, felt, joints, rest, span, tuple(gestures), device, seed)


def overlap(first: Clip, second: Clip, delay: int) -> Clip:
    """Both gestures on one stick, and both motions: the second begins `delay` steps after the first."""
    steps = max(len(first[0]), delay + len(second[0]))

    def placed(rows: Floats, at: int) -> Floats:
        return np.pad(rows, ((at, steps - at - len(rows)), (0, 0)))

    axes, offsets = (placed(one, 0) + placed(other, delay) for one, other in zip(first, second, strict=True))
    return axes, offsets


def _envelope(gestures: list[list[Floats]]) -> Floats:
    """The least and the most that each column comes to in any two gestures at once."""
    furthest = np.array([[(sign * np.vstack(takes)).max(axis=0) for takes in gestures] for sign in (-1, 1)])
    return np.asarray(np.sort(furthest, axis=1)[:, -2:].sum(axis=1) * [[-1], [1]])


def _invented(gestures: list[list[Clip]], random: np.random.Generator) -> Clip:
    chosen = random.permutation(len(gestures))[: 1 + (random.random() < _OVERLAPPED)]
    clip, *others = (_varied(gestures[one][random.integers(len(gestures[one]))], random) for one in chosen)
    for other in others:
        clip = overlap(clip, other, int(random.uniform() ** 2 * len(clip[0])))
    pause = int(random.integers(400 if random.random() < _IDLE else 20))
    axes, offsets = (np.pad(side, ((0, pause), (0, 0))) for side in clip)
    if random.random() < _NUDGES:
        axes, offsets = axes * random.uniform(-1, 1) * DEAD_ZONE / np.abs(axes).max(), 0 * offsets
    # Tremor, and a spring that does not quite centre. A gamepad's driver often hides both.
    noise = random.normal(0, 0.02, axes.shape) + random.normal(0, 0.03, axes.shape[1])
    return axes + max(0, random.uniform(-0.5, 1)) * noise, offsets


def _varied(clip: Clip, random: np.random.Generator) -> Clip:
    """At another pace and strength. A gesture that pauses at its top may be held there, or be abrupt."""
    axes, offsets = clip
    knots = np.exp(random.normal(0, 0.12) + random.normal(0, 0.1, 5))
    times = np.concatenate([[0], np.interp(np.linspace(0, 4, len(axes) - 1), range(5), knots).cumsum()])
    top = int(np.abs(offsets).max(axis=1).argmax())
    around = axes[max(0, top - 6) : top + 7]
    if random.random() < _HELD and np.ptp(around, axis=0).max() < 0.3 * np.abs(around).max():
        times *= np.exp(random.uniform(-3, 0.5))
        times[top + 1 :] += random.uniform(0, 160)
    steps = np.arange(times[-1] + 1)
    gains = random.uniform(0.85, 1.15) + random.normal(0, 0.05, axes.shape[1])
    if random.random() < _FORCEFUL:
        gains *= random.uniform(1, 2)
    return gains * Motion((), times, axes).at(steps), Motion((), times, offsets).at(steps)


def _faded(rows: Floats) -> Floats:
    return np.vstack([rows, np.outer(np.linspace(1, 0, _FADE), rows[-1])])
