"""The printable sheet of places and markers, true to scale on A4 or US Letter."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Layout, Table
from linkbot.storage.atomic import write_atomically
from linkbot.values.episode import Floats
from linkbot.vision.markers import marker_cells

# Millimetres. A page is drawn as the robot sees it: 0, 0 is the middle of the table's edge.
PAGE = (-148.5, 148.5, -16.0, 194.0)  # left, right, bottom, top
_PRINTED = 128  # to either side, so that it fits US Letter too
_MARKER = 36
_MARKERS = {
    20 + 5 * row + column: (52 * (column - 2), 42 + 52 * row) for row in range(3) for column in range(5)
}
_GREY = "0.45"


def marker_corners(table: Table) -> dict[int, Floats]:
    """Where each marker's corners are in the robot's frame, clockwise from its top left."""
    corners = _MARKER / 2 * np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])
    return {
        number: np.array(
            [(table.near + up / 1000, -right / 1000, table.height) for right, up in corners + spot]
        )
        for number, spot in _MARKERS.items()
    }


def write_sheet(file: Path, robot: Robot, layout: Layout) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    content = io.BytesIO()
    with PdfPages(content, metadata={"Title": f"linkbot's sheet for {robot.name}"}) as pdf:
        for figure in pages(robot, layout):
            pdf.savefig(figure)
    write_atomically(file, content.getvalue())


def pages(robot: Robot, layout: Layout) -> list[Any]:
    """Matplotlib figures: the table, and then the objects' markers if there are any."""
    page, table = _page(), layout.table
    page.plot([-_PRINTED, _PRINTED], [0, 0], "k--", linewidth=0.8)
    page.annotate("", (0, 0), (0, 14), arrowprops={"arrowstyle": "-|>", "color": "k", "shrinkB": 0})
    _text(
        page, 0, -5, "The robot's middle is here. Fold along the dashed line, and lay it on the table's edge."
    )
    if layout.row:
        _draw_markers_and_strips(page, layout)
        usual = f"about {-100 * table.height:g} cm below the waist, and {100 * table.near:g} cm ahead of it"
    else:
        _draw_spots(page, layout)
        usual = (
            f"about {100 * (table.height - robot.floor):.0f} cm high, with its edge {100 * table.near:g} cm "
            "from the middle of the standing robot's torso"
        )
    _text(page, 0, 178, f"linkbot calibrate --robot {robot.name}.  The table is {usual}.")
    return [page.figure, *([_tops(layout).figure] if layout.markers else [])]


def _draw_spots(page: Any, layout: Layout) -> None:
    radius = 1000 * layout.thing.radius
    for name, (x, y) in layout.places.items():
        right, up = -1000 * y, 1000 * (x - layout.table.near)
        for ring in (radius - 10, radius, radius + 10):
            _circle(page, right, up, ring)
        page.plot([right - 5, right + 5, np.nan, right, right], [up, up, np.nan, up - 5, up + 5], color=_GREY)
        _text(page, right, up + radius + 17, f"the robot's {name} {layout.thing.noun}", 12)
    _text(page, 0, 160, f"Centre each {layout.thing.noun} on its rings, and tape it and the sheet down.")


def _draw_markers_and_strips(page: Any, layout: Layout) -> None:
    for number, spot in _MARKERS.items():
        _marker(page, number, *spot, _MARKER)
    border = 1000 * layout.place_tolerance
    for side in (-border, border):
        page.plot([side, side, np.nan, side, side], [15, 20, np.nan, 167, 173], color=_GREY)
    for name, (_, y) in layout.places.items():
        _text(page, float(np.clip(-1000 * y, -104, 104)), 170, name, 11)


def _tops(layout: Layout) -> Any:
    page, radius = _page(), 1000 * layout.thing.radius
    for rank, (name, number) in enumerate(layout.markers.items()):
        right, up = 62 * (rank % 4 - 1.5), 135 - 72 * (rank // 4)
        _circle(page, right, up, radius)
        _marker(page, number, right, up, 1000 * layout.thing.marker_size)
        _text(page, right, up - radius - 5, name, 11)
    size = f"{200 * layout.thing.radius:g} cm wide and {100 * layout.thing.height:g} cm high"
    _text(page, 0, 178, f"Cut out each disc, and stick it on top of a round {layout.thing.noun}, {size}.")
    return page


def _page() -> Any:
    from matplotlib.figure import Figure

    left, right, bottom, top = PAGE
    page = Figure(figsize=((right - left) / 25.4, (top - bottom) / 25.4)).add_axes((0, 0, 1, 1))
    page.set(xlim=(left, right), ylim=(bottom, top))
    page.set_axis_off()
    page.plot([-120, -20], [6, 6], "k", linewidth=0.8)
    page.vlines(np.arange(-120, -19, 10), 6, 8.5, "k", linewidth=0.8)
    _text(page, -52, 12, "Print at 100%: this ruler is 10 cm.", 8)
    return page


def _marker(page: Any, number: int, right: float, up: float, side: float) -> None:
    """One path for all its cells, so that no hairlines show between them."""
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path as Outline

    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    cells = np.argwhere(marker_cells(number))[:, None, ::-1] + square
    outline = Outline.make_compound_path_from_polys((cells / 6 - 0.5) * [side, -side] + [right, up])
    page.add_patch(PathPatch(outline, facecolor="k", linewidth=0))


def _circle(page: Any, right: float, up: float, radius: float) -> None:
    turn = np.linspace(0, 2 * np.pi, 181)
    page.plot(right + radius * np.cos(turn), up + radius * np.sin(turn), color=_GREY, linewidth=0.6)


def _text(page: Any, right: float, up: float, text: str, size: float = 9) -> None:
    page.text(right, up, text, ha="center", va="center", fontsize=size)
