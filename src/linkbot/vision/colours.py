"""Finds things on the table by their colour."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from linkbot.body.layout import Layout
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

_MIN_SATURATION = 0.45
_MIN_BRIGHTNESS = 0.2  # as a share of the table's
_LARGEST_CAST = 1.8  # a stronger tint than this is the table's own colour, not the light's
_HUE_EDGE = 0.3  # radians of hue between neighbouring pixels that part two things
_MIN_ROUNDNESS = 0.5  # the share of its enclosing circle that a patch fills
# A patch's area, as a share of what the layout's thing would cover there.
_SMALLEST = 0.3
_RIGHT_SIZES = (0.55, 1.5)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def find_by_colour(rgb: np.ndarray, view: View, layout: Layout) -> Iterator[SceneObject]:
    """Only a patch of the right size can stand on a place; larger and smaller ones are clutter."""
    table = view.table_mask(layout.table) & ~view.arms
    if not table.any():
        return
    for outline, hue in _patches(rgb, table):
        hull = cv2.convexHull(outline)
        area, enclosing = cv2.contourArea(hull), cv2.minEnclosingCircle(hull)[1]
        if area <= _MIN_ROUNDNESS * math.pi * enclosing**2 or cv2.contourArea(outline) < 0.7 * area:
            continue
        point = view.point_at_height(_middle(hull), layout.table.height + layout.thing.colour_height)
        if point is None:
            continue
        if layout.thing.mass:  # a block shows its side as well as its top
            size = area / cv2.contourArea(view.outline(point, layout.thing))
        else:
            size = area / (math.pi * view.radius_in_pixels(point, layout.thing.radius) ** 2)
        if size >= _SMALLEST:
            position = (float(point[0]), float(point[1]), layout.table.height + layout.thing.height / 2)
            place = layout.place_at(position) if _RIGHT_SIZES[0] <= size <= _RIGHT_SIZES[1] else ""
            colour = layout.colour_of(hue)
            yield SceneObject(colour or layout.thing.noun, colour, hue, position, place)


def _middle(outline: np.ndarray) -> np.ndarray:
    moments = cv2.moments(outline)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def _patches(rgb: np.ndarray, table: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """The outline and hue of each strongly coloured patch."""
    smooth = cv2.GaussianBlur(cv2.medianBlur(rgb, 5), (3, 3), 0)
    # Most of what is seen of the table is bare, so its median is the colour of the light.
    light = np.median(smooth[::4, ::4][table[::4, ::4]], axis=0) + 1 if table[::4, ::4].any() else np.ones(3)
    gain = np.minimum(light.max() / light, _LARGEST_CAST).astype(np.float32)
    hue, saturation, brightness = cv2.split(cv2.cvtColor(smooth * gain, cv2.COLOR_RGB2HSV))
    coloured = table & (saturation > _MIN_SATURATION) & (brightness > _MIN_BRIGHTNESS * light.max())
    cos, sin = cv2.polarToCart(np.ones_like(hue), hue, angleInDegrees=True)
    turn = cv2.magnitude(*(cv2.morphologyEx(wave, cv2.MORPH_GRADIENT, _NEIGHBOURS) for wave in (cos, sin)))
    mask = cv2.morphologyEx((coloured & (turn < 2 * _HUE_EDGE)).astype(np.uint8), cv2.MORPH_OPEN, _NEIGHBOURS)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label in range(1, count):
        left, top, width, height, _ = boxes[label]
        box = np.s_[top : top + height, left : left + width]
        inside = labels[box] == label
        outlines, _ = cv2.findContours(
            inside.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(int(left), int(top))
        )
        yield outlines[0], math.degrees(math.atan2(sin[box][inside].sum(), cos[box][inside].sum())) % 360
