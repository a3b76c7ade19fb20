"""The bar that stays in view: what the robot is doing, stop and resume."""

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.panels.common import Updater, box
from linkbot.values.health import Level

_ROBOTS = {"nao": "NAO", "icub": "iCub", "icub-field": "iCub on a field"}
_ARMS = {
    "latched": ("bad", "Stopped"),
    "moving": ("busy", "Moving"),
    "parking": ("busy", "Lowering its arms"),
    "limp": ("busy", "Arms are limp"),
    "warning": ("busy", "Motors about to go stiff"),
    "engaging": ("busy", "Motors coming on"),
}


def status(board: Board) -> tuple[str, str]:
    """A mood and a few words."""
    faults = [name for name, (level, _) in board.health().items() if level >= Level.ERROR]
    if "bridge" not in faults and board.arm.kind in _ARMS:
        return _ARMS[board.arm.kind]
    if faults:
        return "bad", f"Waiting for {faults[0]}"
    if board.imagined_pose is not None:
        return "good", "Imagining"
    if board.dialogue.kind == "acting":
        return "busy", "Working"
    return ("good", "Ready") if board.dialogue.kind == "ready" else ("busy", "Waiting for your answer")


def header(board: Board, updater: Updater) -> None:
    options = board.setup.options
    with ui.header().classes("bar"):
        with box("name"):
            ui.label("linkbot").classes("brand")
            where = "real robot" if board.setup.kind.real else "simulated"
            ui.label(f"{_ROBOTS[options.robot]}, {where}").classes("robot-name")
        state = ui.label().props("role=status")
        ui.label().classes("alarm").props("role=alert")
        ui.space()
        resume = ui.button("Resume", icon="play_arrow", color="positive", on_click=board.resume)
        resume.classes("resume")
        # console.js serves it, on a line of its own.
        with ui.button("STOP", icon="front_hand", color="negative").classes("stop"):
            ui.label("Esc").classes("key")
    updater.follow(lambda: status(board), lambda now: _show(state, *now))
    updater.follow(lambda: board.arm.kind == "latched", resume.set_visibility)


def _show(state: ui.label, mood: str, text: str) -> None:
    state.classes(replace=f"state {mood}").set_text(text)
