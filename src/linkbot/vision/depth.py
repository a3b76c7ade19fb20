"""Corrects where objects stand from a depth image. Without one, their height has to be assumed."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from linkbot.body.layout import Thing
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Depth
from linkbot.vision.view import View

_SAME_MOMENT = 0.05  # seconds between a picture and its depth image
_FURTHEST = 0.035  # metres by which a top may be higher or lower than assumed
_FLAT = 0.008  # metres within which the middle half of a top's heights lie
_MIDDLE = 0.5  # the share of a top's radius that is measured
_FEWEST = 10  # points on a top


class DepthSense:
    def __init__(self, thing: Thing) -> None:
        self._thing = thing
        self._images: deque[Depth] = deque(maxlen=10)

    def add(self, depth: Depth, now: float) -> None:
        self._images.append(replace(depth, stamp=depth.stamp or now))

    def refined(self, things: Iterable[SceneObject], view: View, stamp: float) -> list[SceneObject]:
        """Each block where its top was measured. One with no flat top near the assumed one stays as it is."""
        depth = min(self._images, key=lambda depth: abs(depth.stamp - stamp), default=None)
        if depth is None or abs(depth.stamp - stamp) > _SAME_MOMENT or not self._thing.mass:
            return list(things)
        metres = cv2.resize(depth.metres, view.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        return [
            self._on_its_top(thing, metres, view) if thing.place and not thing.size else thing
            for thing in things
        ]

    def _on_its_top(self, thing: SceneObject, metres: np.ndarray, view: View) -> SceneObject:
        assumed = np.add(thing.position, (0, 0, self._thing.height / 2))
        heights = _points_around(assumed, _MIDDLE * self._thing.radius, metres, view)[:, 2] - assumed[2]
        if len(heights) < _FEWEST:
            return thing
        low, higher, high = np.quantile(heights, [0.25, 0.5, 0.75])
        if abs(higher) > _FURTHEST or high - low > _FLAT:
            return thing
        # The picture gave the ray on which the top lies, and the depth says how far along.
        ray = assumed - view.origin
        return replace(thing, position=tuple((thing.position + ray * higher / ray[2]).tolist()))


def _points_around(spot: Floats, reach: float, metres: np.ndarray, view: View) -> Floats:
    """What the pixels near a spot show, apart from the robot's own arms."""
    near = np.zeros(view.shape, np.uint8)
    cv2.circle(
        near,
        np.rint(view.pixels(spot)).astype(int).tolist(),
        round(view.radius_in_pixels(spot, reach)),
        (1,),
        -1,
    )
    rows, columns = np.nonzero((near > 0) & ~view.arms & (metres > 0))
    rays = np.column_stack(
        [(np.column_stack([columns, rows]) - view.centre) / view.focal, np.ones(len(rows))]
    )
    points: Floats = view.origin + (rays * metres[rows, columns, None]) @ view.axes.T
    return points
