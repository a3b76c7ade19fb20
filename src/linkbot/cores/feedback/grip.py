"""Tells from the fingers' angles how a hand has closed."""

import numpy as np

from linkbot.body.skills.route import Workshop
from linkbot.cores.feedback.trace import Trace
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject

# Angles are in shares of the squeeze: a finger is at 0 on a block, and at 1 on nothing.
_SHUT = 0.75
_NARROW = 0.65  # the thumb and a finger together, on a block's edge
_BRUSHED, _UNEVEN, _LOPSIDED = 0.05, 0.15, 0.75  # between the first finger and the others
# Metres to the object's middle, from a hand that closed beside it, on its edge, or with a finger past it.
_BESIDE, _EDGE, _OFF_MIDDLE = 0.028, 0.02, 0.011
_STILL = (0.1, 0.01)  # seconds, and the radians that a finger at rest turns in them


class Grip:
    def __init__(self, shop: Workshop, side: str, thing: SceneObject, measured: Trace) -> None:
        self._robot, self._side, self._measured = shop.robot, side, measured
        self._fingers, self._squeeze = shop.fingers[side], shop.robot.grippers[side].squeeze
        # What is slimmer than a block lets the hand close further in any case.
        slim = thing.size is not None and thing.size[0] < shop.layout.thing.radius
        self._narrow = 2 * _SHUT if slim else _NARROW
        self._uneven = 0.0

    def miss(self, closed: bool) -> float | None:
        """How far the object seems to be towards the first finger: 0 if nothing tells, None if all is well.

        Called at each reading while the hand closes. By the time that it should have `closed`, it must hold.
        """
        thumb, first, *others = self._angles()
        self._uneven = max(self._uneven, min(others) - first, key=abs)
        side, uneven = float(np.sign(self._uneven)), abs(self._uneven)
        if self.empty:
            return side * _BESIDE * (uneven > _BRUSHED)
        if uneven > _UNEVEN and thumb + min(first, *others) > self._narrow:
            return side * _EDGE
        if abs(min(others) - first) > _LOPSIDED and max(first, *others) > _SHUT:
            return side * _OFF_MIDDLE  # it would swing as it is lifted
        before = self._measured.at(self._measured.stamp - _STILL[0])
        still = np.abs(self._measured.values[-1] - before)[self._fingers].max() < _STILL[1]
        return 0.0 if closed and still and not self.holds else None

    @property
    def holds(self) -> bool:
        return self._robot.holds(self._measured.values[-1], self._side)

    @property
    def empty(self) -> bool:
        return bool(self._angles().min() > _SHUT)

    def _angles(self) -> Floats:
        angles: Floats = self._measured.values[-1][self._fingers] / self._squeeze
        return angles
