"""Finds things on the table by their colour."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from linkbot.body.layout import Layout, Table
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

_MIN_SATURATION = 0.45
_MIN_BRIGHTNESS = 0.2  # as a share of the table's
_LARGEST_CAST = 1.8  # a stronger tint than this is the table's own colour, not the light's
_BLINDING_CAST = 2.4  # under a stronger one, no colour can be told
_BLINDING_GLARE = 1.8  # the same for an overexposed table, whose tint is stronger than it looks
_CLIPPED = 245  # of 255
_NEAR_PRIMARY = 14  # degrees of hue
_DARKEST = 18  # of 255; below it, hue is noise
_HUE_EDGE = 0.3  # radians of hue between neighbouring pixels that part two things
_MIN_ROUNDNESS = 0.5  # the share of its enclosing circle that a patch fills
# A patch's area, as a share of what the layout's thing would cover there.
_SMALLEST = 0.1
_RIGHT_SIZES = (0.55, 1.5)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Patch:
    middle: np.ndarray  # its column and row
    area: float  # in pixels
    hue: float
    trusted: bool  # false where overexposure may have changed the hue


def find_by_colour(rgb: np.ndarray, view: View, layout: Layout) -> Iterator[SceneObject]:
    """Only a patch of the right size can stand on a place; larger and smaller ones are clutter."""
    found = list(_measured(rgb, view, layout))
    taken = {thing.name for thing, size in found if _RIGHT_SIZES[0] <= size <= _RIGHT_SIZES[1]}
    for thing, size in found:
        if _RIGHT_SIZES[0] <= size <= _RIGHT_SIZES[1]:
            yield layout.moved(thing, *thing.position[:2])
        elif thing.name not in taken:
            yield replace(thing, clutter=True)
        elif size > 1:  # a red book leaves the name to the red block, but is still in the way
            yield replace(thing, name=layout.thing.noun, colour="")


def compact_patches(rgb: np.ndarray, view: View, table: Table) -> Iterator[Patch]:
    """The roundish patches of one strong colour on the table, of any size."""
    bare = view.table_mask(table) & ~view.arms
    if not bare.any():
        return
    for outline, hue, trusted in _patches(rgb, bare):
        hull = cv2.convexHull(outline)
        area, enclosing = cv2.contourArea(hull), cv2.minEnclosingCircle(hull)[1]
        if area > _MIN_ROUNDNESS * math.pi * enclosing**2 and cv2.contourArea(outline) >= 0.7 * area:
            yield Patch(_middle(hull), area, hue, trusted)


def _measured(rgb: np.ndarray, view: View, layout: Layout) -> Iterator[tuple[SceneObject, float]]:
    """Each compact patch on the table as an object, with its size."""
    for patch in compact_patches(rgb, view, layout.table):
        area, hue = patch.area, patch.hue
        point = view.point_at_height(patch.middle, layout.table.height + layout.thing.colour_height)
        if point is None:
            continue
        if layout.thing.mass:  # a block shows its side as well as its top
            size = area / cv2.contourArea(view.outline(point, layout.thing))
        else:
            size = area / (math.pi * view.radius_in_pixels(point, layout.thing.radius) ** 2)
        if size >= _SMALLEST:
            position = (float(point[0]), float(point[1]), layout.table.height + layout.thing.height / 2)
            colour = layout.colour_of(hue) if patch.trusted else ""
            yield SceneObject(colour or layout.thing.noun, colour, hue, position), size


def _middle(outline: np.ndarray) -> np.ndarray:
    moments = cv2.moments(outline)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def _light(rgb: np.ndarray, table: np.ndarray) -> np.ndarray | None:
    """The colour of the light; None if it leaves no colour to be told."""
    if not table.any():
        return None
    # Most of what is seen of the table is bare, so its median is the colour of the light.
    light: np.ndarray = np.median(rgb[table], axis=0) + 1
    blinding = _BLINDING_GLARE if light.max() > _CLIPPED else _BLINDING_CAST
    if light.max() < max(blinding * light.min(), _DARKEST):
        return light
    # Unless something large and coloured lies on it, and the rest of the image is grey.
    bare = rgb[np.ptp(rgb, axis=2) < 0.04 * light.max()]
    return np.median(bare, axis=0) + 1 if len(bare) > 0.2 * table.size else None


def _patches(rgb: np.ndarray, table: np.ndarray) -> Iterator[tuple[np.ndarray, float, bool]]:
    """The outline and hue of each strongly coloured patch, and whether the hue can be trusted."""
    smooth = cv2.GaussianBlur(cv2.medianBlur(rgb, 5), (3, 3), 0)
    light = _light(smooth[::4, ::4], table[::4, ::4])
    if light is None:
        return
    gain = np.minimum(light.max() / light, _LARGEST_CAST)
    balanced = cv2.transform(smooth.astype(np.float32), np.diag(gain))
    hue, saturation, brightness = cv2.split(cv2.cvtColor(balanced, cv2.COLOR_RGB2HSV))
    coloured = (
        table & (saturation > _MIN_SATURATION) & (brightness > max(_MIN_BRIGHTNESS * light.max(), _DARKEST))
    )
    # Most of the image has no colour, so the rest of the work is done around what has.
    x, y, across, down = cv2.boundingRect(cv2.dilate(coloured.astype(np.uint8), _NEIGHBOURS))
    if not across:
        return
    around = np.s_[y : y + down, x : x + across]
    hue, coloured, smooth = hue[around], coloured[around], smooth[around]
    cos, sin = cv2.polarToCart(np.ones_like(hue), hue, angleInDegrees=True)
    turn = cv2.magnitude(*(cv2.morphologyEx(wave, cv2.MORPH_GRADIENT, _NEIGHBOURS) for wave in (cos, sin)))
    mask = cv2.morphologyEx((coloured & (turn < 2 * _HUE_EDGE)).astype(np.uint8), cv2.MORPH_OPEN, _NEIGHBOURS)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label in range(1, count):
        left, top, width, height, _ = boxes[label].tolist()
        box = np.s_[top : top + height, left : left + width]
        inside = labels[box] == label
        outlines, _ = cv2.findContours(
            inside.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(x + left, y + top)
        )
        unclipped = inside & (cv2.inRange(smooth[box], np.zeros(3), np.full(3, float(_CLIPPED))) > 0)
        sound = np.count_nonzero(unclipped) > 0.25 * np.count_nonzero(inside)
        used = unclipped if sound else inside
        mean = math.degrees(math.atan2(sin[box][used].sum(), cos[box][used].sum())) % 360
        # Clipping draws a hue away from red, green or blue, so one that is still near them is right.
        yield outlines[0], mean, bool(sound or abs((mean + 60) % 120 - 60) < _NEAR_PRIMARY)
