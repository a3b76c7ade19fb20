"""Mental training, after Di Nuovo et al. 2017: a second recurrent network imagines examples never shown.

The imagery network has an input for each demonstrated sentence, and hears its own last pose. Step by step it
gives the next pose, and how much that step's time yields to the pace: a throw's swing does, its wind-up does
not. Sentences that are to be combined are on together, and each demonstration is scored only on the joints
that the others leave alone. The controller then learns what it imagines, like any demonstration.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from linkbot.motion.imagery.recollection import Recollection, recollect
from linkbot.motion.imagery.wishes import Wish
from linkbot.motion.network import Network, Singles, Wiring
from linkbot.motion.protocols import STREAMS, fit
from linkbot.motion.sampling import resample
from linkbot.motion.scaling import WIDEST_MOVE
from linkbot.motion.unroll import Window
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.words import Words

_UPDATES = 450
_WAKING = 4  # steps before the first pose
_YIELDING = 0.4  # the output for a step that yields fully to the pace
_LEAST_RANGE = 1.3  # from the slowest repeat to the fastest, for a pace to be learned
_SAME_START = 0.25  # of a motion's reach
_BLURRED = 0.15  # of a motion's size: the error past which the network has not learned it
_RATE = 100  # rows a second in an imagined example


def imagine(episodes: Sequence[Episode], wishes: Sequence[Wish], tick: float, seed: int) -> list[Episode]:
    """One example for each wish, with no scene. Raises LinkbotError for one that cannot be imagined."""
    joints = episodes[0].motion.joints
    shown = {
        part: recollect([episode for episode in episodes if episode.words == part], tick)
        for part in dict.fromkeys(part for wish in wishes for part in wish.parts)
    }
    for wish in wishes:
        _check(wish, shown, joints)
    mind = _Mind(shown, wishes, np.random.default_rng(seed))
    examples = []
    for wish in wishes:
        motion = Motion(joints, *mind.picture(wish))
        times = np.linspace(0, motion.duration, round(motion.duration * _RATE) + 2)
        name = f"imagined-{'-'.join(wish.words)}.csv"
        examples.append(Episode(name, wish.words, Motion(joints, times, resample(motion, times, 1 / _RATE))))
    return examples


def _has_paces(shown: Recollection) -> bool:
    return bool(np.ptp(shown.paces) >= np.log(_LEAST_RANGE))


def _check(wish: Wish, shown: Mapping[Words, Recollection], joints: Sequence[str]) -> None:
    cannot = f"Cannot imagine '{' '.join(wish.words)}'"
    for one, other in itertools.combinations(wish.parts, 2):
        both, first, second = f"'{' '.join(one)}' and '{' '.join(other)}'", shown[one], shown[other]
        if (shared := first.moving & second.moving).any():
            raise LinkbotError(f"{cannot}: {both} both move {joints[shared.argmax()]}; demonstrate it.")
        if np.abs(first.start - second.start).max() > _SAME_START * max(first.reach, second.reach):
            raise LinkbotError(f"{cannot}: {both} start in different poses; show both from one pose.")
    if wish.pace != 1 and not any(_has_paces(shown[part]) for part in wish.parts):
        raise LinkbotError(
            f"{cannot}: the demonstrations of '{' '.join(wish.parts[0])}' are all at one speed; "
            f"add some that are {_LEAST_RANGE - 1:.0%} or more slower or faster."
        )


class _Mind:
    """The outputs are the joints, and then for each sentence how its steps yield to the pace."""

    def __init__(
        self, shown: Mapping[Words, Recollection], wishes: Sequence[Wish], random: np.random.Generator
    ) -> None:
        self._shown, self._parts = shown, list(shown)
        self._joints = len(shown[self._parts[0]].start)
        self._gain = WIDEST_MOVE / max(one.reach for one in shown.values())
        self._steps = _WAKING + max(one.poses.shape[1] for one in shown.values())
        outputs = self._joints + len(shown)
        wiring = Wiring(outputs, features=0, words=len(shown), fast=64, slow=32, outputs=outputs)
        self._network = Network(wiring, wiring.random_weights(random), time_constants=(2, 12), delay=2)
        cases = list(dict.fromkeys((part, wish.parts) for wish in wishes for part in wish.parts))
        fit(self._network, self._windows(cases, random), int(_UPDATES * len(cases) ** 0.3), rate=0.004)

    def picture(self, wish: Wish) -> tuple[Floats, Floats]:
        """The times and poses, in one closed-loop run."""
        parts = [self._shown[part] for part in wish.parts]
        cues = np.tile(self._cue(wish.parts), (_WAKING + max(one.poses.shape[1] for one in parts), 1, 1))
        outputs = self._network.run(self._network.blank_state(), cues).poses[_WAKING:, 0].astype(float)
        moves = outputs[:, : self._joints] / self._gain
        for part, one in zip(wish.parts, parts, strict=True):
            usual = one.poses.mean(axis=0)[:, one.moving]
            if np.linalg.norm(moves[: len(usual), one.moving] - usual) > _BLURRED * np.linalg.norm(usual):
                raise LinkbotError(f"'{' '.join(part)}' is too intricate to imagine; show a shorter motion.")
        # The part that was shown at several speeds sets the clock while it lasts.
        leader = max(wish.parts, key=lambda part: _has_paces(self._shown[part]))
        own, seconds = self._shown[leader].seconds, max((one.seconds for one in parts), key=len).copy()
        yielding = outputs[: len(own), self._joints + self._parts.index(leader)] / _YIELDING
        seconds[: len(own)] = own / wish.pace ** np.clip(yielding, 0, 1.2)
        return np.append(0, seconds.cumsum()), np.mean([one.start for one in parts], axis=0) + moves

    def _cue(self, together: Sequence[Words]) -> Singles:
        return np.array([part in together for part in self._parts], np.float32)

    def _windows(
        self, cases: Sequence[tuple[Words, tuple[Words, ...]]], random: np.random.Generator
    ) -> Iterator[Window]:
        """Each stream has one repeat of one sentence, with the inputs of all that go together with it."""
        outputs = self._network.wiring.outputs
        while True:
            inputs = np.zeros((self._steps + 1, STREAMS, self._network.wiring.inputs), np.float32)
            gains = np.zeros_like(inputs[..., :outputs])
            for stream, case in enumerate(np.resize(random.permutation(len(cases)), STREAMS).tolist()):
                part, together = cases[case]
                shown, targets = self._shown[part], inputs[_WAKING:, stream]
                repeat, clock = random.integers(len(shown.poses)), self._joints + self._parts.index(part)
                free = ~np.any([self._shown[one].moving & (one != part) for one in together], axis=0)
                held = np.minimum(np.arange(len(targets)), len(shown.seconds))  # its last pose stays
                inputs[:, stream, outputs:] = self._cue(together)
                gains[:, stream, : self._joints] = free
                targets[:, : self._joints] = self._gain * free * shown.poses[repeat, held]
                # The output times the repeat's pace is to foretell each step's haste.
                gains[_WAKING:][: len(shown.seconds), stream, clock] = shown.paces[repeat]
                targets[: len(shown.seconds), clock] = _YIELDING * shown.haste[repeat]
            yield Window(inputs, np.zeros_like(gains), gains)
