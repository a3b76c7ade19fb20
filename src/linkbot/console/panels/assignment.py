"""A trial's present task."""

from nicegui import ui

from linkbot.console.assignment import Assignment
from linkbot.console.board import Board
from linkbot.console.panels.common import Updater, box, heading, hint


def assignment(board: Board, updater: Updater) -> None:
    updater.rebuild(box("assignment").props("aria-live=polite"), lambda: board.assignment, _show)


def _show(assignment: Assignment | None) -> None:
    if assignment:
        hint(assignment.verdict)
        heading(assignment.title)
        ui.label(assignment.text).classes("task")
        if assignment.button:
            ui.button(assignment.button, on_click=assignment.pressed.set)
