"""Applies what was practised to a learned motion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.body.bending import Bendable
from linkbot.storage.practised import PATH_POINTS, STATES, Practised
from linkbot.values.episode import Floats, Motion
from linkbot.values.scene import SceneObject
from linkbot.values.words import Words

ZONE = 0.015  # metres around the object's spot that practice covers
_FARTHEST_BEND = 0.1  # metres along each axis
_SAME_PATH = 0.008  # metres
_STATE_UNIT = 0.1  # metres


@dataclass(frozen=True, eq=False)
class Exercise:
    """A learned motion as it was taught, and what it is aimed at."""

    words: Words
    taught: Bendable
    target: SceneObject | None  # with the place that the motion was taught for
    strayed: bool  # the target stands off that place
    home: Floats  # x and y of that place

    @property
    def spot(self) -> Floats:
        return np.array(self.target.position[:2]) if self.target else np.zeros(STATES)

    @property
    def path(self) -> Floats:
        return self.taught.path(PATH_POINTS)

    def fits(self, practised: Practised) -> bool:
        """Whether this is the motion that was practised, at any speed and by any name for its object."""
        same_verb = practised.record.sentence.split()[:1] == [self.words[0]]
        return same_verb and float(np.linalg.norm(practised.path - self.path, axis=1).max()) <= _SAME_PATH

    def practice_in(self, book: Sequence[Practised]) -> Practised | None:
        """What was practised for this motion with its object about here."""
        here = [
            one
            for one in book
            if (one.record.spot is not None) == self.strayed
            and (one.record.spot is None or math.dist(one.record.spot, self.spot) <= ZONE)
            and self.fits(one)
        ]
        return min(here, key=lambda one: math.dist(one.record.spot or self.home, self.spot), default=None)

    def state(self, practised: Practised, spot: Floats) -> Floats:
        return (spot - (practised.record.spot or self.home)) / _STATE_UNIT

    def motion(self, practised: Practised, action: Floats) -> Motion:
        return self.taught.bent(offset(practised, action))

    def best_motion(self, practised: Practised, spot: Floats) -> Motion:
        return self.motion(practised, practised.policy.likeliest(self.state(practised, spot)))


def offset(practised: Practised, action: Floats) -> Floats:
    """Metres by which an action moves the hand off its path."""
    return np.clip(action * practised.record.spread, -_FARTHEST_BEND, _FARTHEST_BEND)
