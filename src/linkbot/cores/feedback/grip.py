"""Tells from the fingers' angles how a hand has closed."""

import numpy as np

from linkbot.body.skills.route import Workshop
from linkbot.cores.feedback.trace import Trace
from linkbot.values.scene import SceneObject

# In shares of the angle by which each finger is sent past the object's surface.
_NARROW = 0.65  # how far past it the thumb and a finger close together on an object's edge
_UNEVEN = 0.08  # the least difference between two fingers that tells on which side the object is
_SHUT = 0.25  # how far from its command a finger may be when there is nothing between
_STILL = (0.1, 0.01)  # seconds, and the radians that a finger at rest turns in them


class Grip:
    def __init__(self, shop: Workshop, side: str, thing: SceneObject, measured: Trace) -> None:
        self._robot, self._side, self._measured = shop.robot, side, measured
        self._fingers, self._squeeze = shop.fingers[side], shop.robot.grippers[side].squeeze
        # A slimmer object than a block closes the hand further in any case.
        self._slim = thing.size is not None and thing.size[0] < shop.layout.thing.radius
        self._uneven = 0.0

    def missed(self, closed: bool) -> bool:
        """Whether it closes on an edge or on nothing; or, once it should have `closed`, on something else."""
        thumb, first, *others = self._angles()
        self._uneven = max(self._uneven, min(others) - first, key=abs)
        if thumb + min(first, *others) > (1 if self._slim else _NARROW):
            return True
        before = self._measured.at(self._measured.stamp - _STILL[0])
        still = np.abs(self._measured.values[-1] - before)[self._fingers].max() < _STILL[1]
        return closed and still and not self.holds

    @property
    def leaning(self) -> int:
        """1 if the first finger met more of the object than the others, -1 if less, and 0 if none met it."""
        return int(np.sign(self._uneven)) if abs(self._uneven) > _UNEVEN else 0

    @property
    def holds(self) -> bool:
        return self._robot.holds(self._measured.values[-1], self._side)

    @property
    def empty(self) -> bool:
        return bool(self._angles().min() > 1 - _SHUT)

    def _angles(self) -> np.ndarray:
        angles: np.ndarray = self._measured.values[-1][self._fingers] / self._squeeze
        return angles
