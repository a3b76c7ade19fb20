"""Finds things on the table by the ArUco marker on their top."""

from collections.abc import Iterator

import cv2
import numpy as np

from linkbot.body.layout import Layout
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_TABLE_GREY = 200  # of 255
# A marker's side at the height of an object's top, as a share of the true one. Beyond these it is not there.
_RIGHT_SIZES = (0.85, 1.15)


def read_markers(rgb: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each marker's number, and the pixels of its corners: clockwise from its own top left."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax = 7, 17
    settings.errorCorrectionRate = 0  # a wrong name is far worse than none
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.25
    outlines, numbers, _ = cv2.aruco.ArucoDetector(_DICTIONARY, settings).detectMarkers(_evened(rgb))
    found = () if numbers is None else numbers.ravel()
    return [(int(number), outline[0]) for number, outline in zip(found, outlines, strict=True)]


def find_by_marker(rgb: np.ndarray, view: View, layout: Layout) -> Iterator[SceneObject]:
    """The image may be larger than the view, as markers need finer detail than colours."""
    scale = view.shape[1] / rgb.shape[1]
    names = {number: name for name, number in layout.markers.items()}
    table, thing = layout.table, layout.thing
    for number, outline in read_markers(rgb):
        pixels = (outline + 0.5) * scale - 0.5
        points = [view.point_at_height(pixel, table.height + thing.height) for pixel in pixels]
        corners = np.array([point for point in points if point is not None])
        if number not in names or len(corners) < 4:
            continue
        size = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean() / thing.marker_size
        x, y, _ = corners.mean(axis=0)
        if (
            _RIGHT_SIZES[0] <= size <= _RIGHT_SIZES[1]
            and table.near < x < table.far
            and abs(y) < table.half_width
        ):
            yield layout.standing(names[number], x, y)


def _evened(rgb: np.ndarray) -> np.ndarray:
    """Grey, of the same brightness in any light, and with white in a shadow far from black."""
    grey = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (3, 3), 0)
    levels = _TABLE_GREY * np.sqrt(np.arange(256) / (np.median(grey[::8, ::8]) + 1))
    # Beside a sunlit sliver that is brighter still, shaded white would pass for black.
    return cv2.LUT(grey, np.minimum(levels, _TABLE_GREY).astype(np.uint8))


def marker_cells(number: int) -> np.ndarray:
    """Which of a marker's 6 x 6 cells are black."""
    return cv2.aruco.generateImageMarker(_DICTIONARY, number, 6) == 0


def marker_picture(name: str, layout: Layout, pixels: int) -> np.ndarray:
    """An object's top in shades of grey: a square as wide as the object, with its marker in the middle."""
    border = round(pixels * (1 - layout.thing.marker_size / (2 * layout.thing.radius)) / 2)
    marker = cv2.aruco.generateImageMarker(_DICTIONARY, layout.markers[name], pixels - 2 * border)
    return np.pad(marker, border, constant_values=255)


def name_picture(name: str, pixels: int) -> np.ndarray:
    picture, font = np.full((pixels, pixels), 255, np.uint8), cv2.FONT_HERSHEY_DUPLEX
    scale = 0.88 * pixels / cv2.getTextSize(name, font, 1, 2)[0][0]
    cv2.putText(
        picture, name, (round(0.06 * pixels), round(0.58 * pixels)), font, scale, (40,), 4, cv2.LINE_AA
    )
    return picture
