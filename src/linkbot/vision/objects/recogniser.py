"""Tells which shown object a thing is, or else what kind of thing."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.values.object_names import UNKNOWN, scene_name
from linkbot.vision.objects.features import Features, Look
from linkbot.vision.objects.naming import Felt, Naming
from linkbot.vision.objects.shown import Shown

# Likenesses, set by `benchmarks/objects.py --develop`.
SAME = 0.82
_STILL_SAME = 0.08  # less will do for a thing that was that object a moment ago
_TOO_CLOSE = 0.04  # between two things that look like one object
_MOST_FELT = 20


@dataclass(frozen=True)
class Verdict:
    name: str  # in a scene
    shown: Shown | None = None


class Recogniser:
    def __init__(self, features: Features, shown: Sequence[Shown], same: float = SAME) -> None:
        self.features, self._same = features, same
        self._looks: dict[Shown, list[Look]] = {}
        self._felt: deque[tuple[Look, Felt]] = deque(maxlen=_MOST_FELT)
        self.study(shown)

    def study(self, shown: Sequence[Shown]) -> None:
        self._looks = {one: self._looks.get(one) or self.features.describe(one.glimpses) for one in shown}
        self._naming = Naming([(one.name, looks, one.felt) for one, looks in self._looks.items()])

    def feel(self, look: Look, felt: Felt) -> None:
        self._felt.appendleft((look, felt))

    def felt_of(self, look: Look) -> Felt:
        return next((felt for held, felt in self._felt if held.identity @ look.identity > self._same), ())

    def judge(self, looks: Sequence[Look], before: Sequence[Shown | None]) -> list[Verdict]:
        """For the things of one image. `before` is what each was taken for in the last."""
        if not (looks and self._looks):
            return [Verdict(UNKNOWN)] * len(looks)
        shown, seen = list(self._looks), np.array([look.identity for look in looks])
        likeness = np.transpose(
            [(seen @ np.transpose([view.identity for view in self._looks[one]])).max(axis=1) for one in shown]
        )
        verdicts = []
        for look, row, old in zip(looks, likeness, before, strict=True):
            best = int(row.argmax())
            followed = old is not None and old.number == shown[best].number
            # Twins both get the name, so that the robot asks which is meant.
            foremost = row[best] > likeness[:, best].max() - _TOO_CLOSE
            if foremost and row[best] > self._same - _STILL_SAME * followed:
                verdicts.append(Verdict(scene_name(shown[best].name), shown[best]))
            else:
                verdicts.append(Verdict(self._naming.noun(look, self.felt_of(look)) or UNKNOWN))
        return verdicts
