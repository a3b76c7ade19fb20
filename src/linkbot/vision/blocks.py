"""Tells blocks from the patches of colour on other things."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from linkbot.body.layout import Layout, Thing
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

_PLAIN, _SAME_HUE = 0.85, 12  # a block has this share of its pixels within these degrees of its hue
_FLAT = 1.1  # the most by which the bright part of a flat top outshines the dark


def true_blocks(
    seen: Sequence[SceneObject], before: Sequence[SceneObject], rgb: np.ndarray, view: View, layout: Layout
) -> list[SceneObject]:
    """A block has a marker, or one colour all over and a flat top, on which a shadow may fall later."""

    def is_block(thing: SceneObject) -> bool:
        if thing.name in layout.markers or thing.clutter or not thing.colour:
            return thing.name in layout.markers
        shape, middle = layout.thing, np.array(thing.position)
        hue, saturation, _ = _colours(rgb, view, middle, shape)
        if not len(hue):
            return False
        turn = (hue - thing.hue + 180) % 360 - 180
        plain = (np.abs(turn - np.median(turn)) < _SAME_HUE) & (saturation > 0.75 * np.median(saturation))
        if np.median(saturation) < 0.4 or plain.mean() < _PLAIN:
            return False
        if any(old.name == thing.name and math.dist(old.position, middle) < shape.radius for old in before):
            return True
        top = replace(shape, radius=0.8 * shape.radius, height=0)
        brightness = _colours(rgb, view, middle + np.array([0, 0, shape.height / 2]), top)[2]
        return not len(brightness) or np.percentile(brightness, 90) < _FLAT * np.percentile(brightness, 10)

    return list(filter(is_block, seen))


def covered_by(blocks: Iterable[SceneObject], shape: Thing, view: View) -> np.ndarray:
    return _mask([np.array(block.position) for block in blocks], shape, view)


def _mask(middles: Iterable[np.ndarray], shape: Thing, view: View) -> np.ndarray:
    mask = np.zeros(view.shape, np.uint8)
    for middle in middles:
        cv2.fillConvexPoly(mask, view.outline(middle, shape).astype(np.int32), (1,))
    return mask


def _colours(rgb: np.ndarray, view: View, middle: np.ndarray, shape: Thing) -> np.ndarray:
    """The hue, saturation and brightness of what shows well inside a cylinder."""
    inside = (cv2.erode(_mask([middle], shape, view), np.ones((7, 7))) > 0) & ~view.arms
    if not inside.any():
        return np.empty((3, 0))
    return np.asarray(
        cv2.cvtColor(cv2.blur(rgb, (3, 3))[inside][None].astype(np.float32), cv2.COLOR_RGB2HSV)[0].T
    )
