"""Each node's health, and the delay of each stage."""

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.delays import STAGES
from linkbot.console.panels.common import Updater, box, heading, hint
from linkbot.values.health import Level

_SIGNS = {
    Level.OK: ("check_circle", "positive"),
    Level.WARN: ("warning", "warning"),
    Level.ERROR: ("error", "negative"),
    Level.STALE: ("help", "negative"),
}


def health(board: Board, updater: Updater) -> None:
    heading("Nodes")
    updater.rebuild(box("nodes"), board.health, _nodes)
    heading("Delays")
    with box("delays"):
        for title in ("milliseconds", "last", "median", "longest"):
            hint(title)
        cells = []
        for stage in STAGES:
            ui.label(stage)
            cells += [ui.label().classes("figure") for _ in range(3)]

    async def show(figures: list[str]) -> None:
        for cell, figure in zip(cells, figures, strict=True):
            cell.set_text(figure)

    updater.follow_slowly(lambda: _figures(board), show, 0.5)


def _nodes(states: dict[str, tuple[Level, str]]) -> None:
    for name, (level, message) in states.items():
        ui.icon(_SIGNS[level][0], color=_SIGNS[level][1], size="18px")
        ui.label(name).classes("word")
        ui.label(message)


def _figures(board: Board) -> list[str]:
    stages = [board.delays.figures(stage) or (None,) * 3 for stage in STAGES]
    return ["-" if seconds is None else f"{1000 * seconds:.0f}" for figures in stages for seconds in figures]
