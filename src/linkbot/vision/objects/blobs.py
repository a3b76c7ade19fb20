"""Finds whatever stands on the table, by how it differs from the table around it in the same image."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from linkbot.body.layout import Table
from linkbot.vision.view import View

CROP = 64  # pixels a side
TABLE_GREY = 128  # what the table's colour becomes in a crop

_LOG = np.log(np.arange(256, dtype=np.float32) + 6)  # the offset keeps the noise of dark pixels down
# From log red, green and blue to brightness and two opposed colours. A shadow changes only the first.
_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0.707, -0.707, 0], [0.408, 0.408, -0.816]], np.float32)
_STEP = 8  # pixels between the samples of the table
_LEAST_TINT, _LEAST_GLOW, _DEEPEST_SHADOW = 0.06, 0.13, -0.95
_GAP = 0.009  # metres between parts of one object
_WIDTHS = (0.02, 0.3)  # metres across
_SMALLEST_FIELD = 0.09  # metres across a crop; a larger object is scaled to fit
_DARKEST = 25  # of 255


@dataclass(frozen=True, eq=False)
class Glimpse:
    """One object as a camera would see it that stood upright and looked straight at it."""

    rgba: np.ndarray  # `CROP` a side; the colours are relative to the table's, and alpha is the object
    field: float  # metres across
    elevation: float  # radians by which the camera looks down on it


@dataclass(frozen=True, eq=False)
class Blob:
    glimpse: Glimpse
    outline: np.ndarray  # its hull, in the image
    spot: tuple[float, float]
    size: tuple[float, float]  # its radius and height
    girth: float  # its radius without a handle
    whole: bool  # false where it meets an arm or the edge of the table


def opposed(rgb: np.ndarray) -> np.ndarray:
    return np.asarray(_LOG[rgb] @ _OPPONENT.T)


def find_blobs(
    rgb: np.ndarray, view: View, table: Table, covered: np.ndarray | None = None
) -> Iterator[Blob]:
    """`covered` are pixels that are accounted for."""
    bare = (view.table_mask(table) & ~view.arms).astype(np.uint8)
    bare = cv2.erode(bare, np.ones((7, 7), np.uint8), borderValue=(0,))
    if covered is not None:
        bare[covered] = 0
    samples = np.s_[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP]
    on_table = bare[samples] > 0
    if on_table.sum() < 50 or np.percentile(rgb[samples][on_table], 70) < _DARKEST:
        return
    seen = cv2.transform(cv2.LUT(cv2.GaussianBlur(rgb, (3, 3), 0), _LOG), _OPPONENT)
    expected, spread = _table_colour(seen[samples], on_table)
    expected = cv2.resize(expected, view.shape[::-1])
    glow, *tints = cv2.split(seen - expected)
    # A shadow is lit by other light than the rest, and so has some tint of its own.
    tinted = cv2.magnitude(*tints) > max(_LEAST_TINT, 4 * spread[1]) - 0.16 * np.minimum(glow, 0)
    unlike = tinted | (glow > max(_LEAST_GLOW, 4 * spread[0])) | (glow < _DEEPEST_SHADOW)
    odd = cv2.morphologyEx((unlike & (bare > 0)).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    middle = np.array([(table.near + table.far) / 2, 0, table.height])
    gap = int(np.clip(view.radius_in_pixels(middle, _GAP / 2), 1, 10)) * 2 + 1
    joined = cv2.morphologyEx(odd, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (gap, gap)))
    inner = cv2.erode(bare, np.ones((5, 5), np.uint8))
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if len(outline) > 30 and (blob := _measure(outline, rgb, expected, inner, view, table)):
            yield blob


def _table_colour(seen: np.ndarray, on_table: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """A smooth surface through the lit part of the table, and the grain round it in brightness and tint."""
    rows, columns = (np.indices(on_table.shape).T / on_table.shape - 0.5).T
    terms = np.stack([np.ones_like(rows), rows, columns, rows**2, rows * columns, columns**2], axis=-1)
    known, colours = terms[on_table], seen[on_table]
    off = colours - [np.percentile(colours[:, 0], 70), *np.median(colours[:, 1:], axis=0)]
    fit = np.zeros((6, 3))
    for width in (0.12, 0.1, 0.08, 0.08):
        # What is brighter than the surface counts for more, so that it does not sink into large shadows.
        off[:, 0] *= np.where(off[:, 0] > 0, 0.5, 1.5)
        weights = np.exp(-(off**2).sum(axis=1, keepdims=True) / (2 * width**2)) + 1e-6
        fit = np.linalg.solve(
            (known * weights).T @ known + np.diag([0] + [0.05] * 5), known.T @ (colours * weights)
        )
        off = colours - known @ fit
    lit = off[np.abs(off[:, 0]) <= max(0.2, np.abs(off[:, 0]).min())]
    spread = 1.48 * np.median(np.abs(lit[:, 0])), np.median(np.hypot(lit[:, 1], lit[:, 2]))
    return (terms @ fit).astype(np.float32), (float(spread[0]), float(spread[1]))


def _measure(
    outline: np.ndarray, rgb: np.ndarray, expected: np.ndarray, inner: np.ndarray, view: View, table: Table
) -> Blob | None:
    pixels = outline[:, 0]
    rays = np.c_[(pixels - view.centre) / view.focal, np.ones(len(pixels))] @ view.axes.T
    ahead = (rays.min(axis=0) + rays.max(axis=0)) / 2
    ahead /= np.linalg.norm(ahead)
    if not -0.995 < ahead[2] < -0.1:
        return None
    elevation, level = math.asin(-ahead[2]), ahead[:2] / np.linalg.norm(ahead[:2])
    right = np.array([level[1], -level[0], 0])
    axes = np.c_[right, np.cross(ahead, right), ahead]
    upright = (rays @ axes)[:, :2] / (rays @ ahead)[:, None]
    low, high = upright.min(axis=0), upright.max(axis=0)
    drop = view.origin[2] - table.height
    front = drop / math.tan(elevation + math.atan(high[1]))  # where its foot meets the table
    distance = math.hypot(front, drop)
    extent = (high - low) * distance
    if not _WIDTHS[0] <= extent.min() <= extent.max() <= _WIDTHS[1]:
        return None

    field = max(_SMALLEST_FIELD, 1.05 * float(extent.max()))
    step = field / distance / CROP
    corner = (low + high) / 2 - step * (CROP - 1) / 2
    lens = np.array([[view.focal, 0, view.centre[0]], [0, view.focal, view.centre[1]], [0, 0, 1]])
    to_image = lens @ view.axes.T @ axes @ np.array([[step, 0, corner[0]], [0, step, corner[1]], [0, 0, 1]])
    crop = cv2.warpPerspective(rgb, to_image, (CROP, CROP), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    column, row = pixels.mean(axis=0).astype(int)
    light = np.maximum(np.exp(np.linalg.solve(_OPPONENT, expected[row, column])) - np.exp(_LOG[0]), 1)
    mask = np.zeros((CROP, CROP), np.uint8)
    cv2.fillPoly(mask, [np.rint(16 * (upright - corner) / step).astype(np.int32)], (255,), shift=4)
    if np.count_nonzero(mask) * (field / CROP) ** 2 < _WIDTHS[0] ** 2:
        return None
    rgba = np.dstack([np.clip(crop * (TABLE_GREY / light), 0, 255).astype(np.uint8), mask])

    # The widths of its lower and upper parts tell how far behind its foot its middle and its top lie.
    widths = np.count_nonzero(mask, axis=1) * field / CROP
    widths = widths[widths > 0]
    foot, top = widths[-len(widths) // 5] / 2, widths[len(widths) // 5] / 2
    height = drop - (front + foot + top) * math.tan(elevation + math.atan(low[1]))
    across = upright[upright[:, 1] > high[1] - 0.2 * (high[1] - low[1]), 0]
    x, y = view.origin[:2] + (front + foot) * level + (across.min() + across.max()) / 2 * distance * right[:2]
    girth = float(cv2.distanceTransform(mask, cv2.DIST_L2, 5).max() - 1) * field / CROP
    # A ball looks much like a disc that lies behind it, and to think it low is the worse mistake.
    size = float(extent[0] / 2), max(float(height), 1.7 * girth)
    whole = bool(inner[pixels[:, 1], pixels[:, 0]].mean() > 0.85)
    return Blob(
        Glimpse(rgba, field, elevation), cv2.convexHull(outline), (float(x), float(y)), size, girth, whole
    )
