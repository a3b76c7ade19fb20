"""Showing a motion: by hand on a real robot, and by key poses on the simulator."""

import math
import re
from collections.abc import Callable

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.panels.common import Updater, box, complaining, heading, hint
from linkbot.console.puppet import PACES, Puppet
from linkbot.dialogue.phrases import load_phrases

_BY_POSES = (
    "Drag a hand in the picture. Side and Above let you reach forward.",
    "Press Add pose. Do so for each point on the way.",
    "Press Show the robot. The arm comes back by itself.",
    "Answer Yes to keep it, then show it again or press Finish.",
)
_BY_HAND = (
    "Hold the arms as they go limp.",
    "Guide them through the motion, and end where you began.",
    "Answer Yes to keep it, then show it again or press Finish.",
)


def posing(board: Board, updater: Updater) -> None:
    title = heading("")
    with ui.element("ol"):
        for step in _BY_POSES if board.simulated else _BY_HAND:
            with ui.element("li"):
                ui.label(step)
    controls = box("stack")
    ending = load_phrases().intents["test_actions"][-2]
    with box("buttons"):
        finish = ui.button("Finish", icon="school", color="positive", on_click=lambda: board.say(ending))
        cancel = ui.button("Cancel", on_click=lambda: board.say(ending)).props("flat")
    if board.simulated:
        with controls:
            _key_poses(board, updater)
        _sliders(board, updater)
    updater.follow(lambda: board.dialogue["showing"], lambda name: title.set_text(f'Showing "{name}"'))
    # Finishing now would drop a demonstration that is under way, or not yet kept.
    updater.follow(
        lambda: board.dialogue.kind == "watching" and _has_shown(board) and not _playing(board),
        finish.set_enabled,
    )
    updater.follow(lambda: not _has_shown(board), cancel.set_visibility)


def _has_shown(board: Board) -> bool:
    """Of a real robot's arms the console cannot tell, and takes it for so."""
    return not board.simulated or ((puppet := board.puppet) is not None and puppet.played)


def _playing(board: Board) -> bool:
    return board.puppet is not None and board.puppet.playing


def _can_pose(board: Board) -> bool:
    return board.puppet is not None and not _playing(board) and board.dialogue.kind == "watching"


def _with_puppet(board: Board, act: Callable[[Puppet], None]) -> None:
    with complaining():
        if (puppet := board.puppet) and not puppet.playing:
            act(puppet)


def _key_poses(board: Board, updater: Updater) -> None:
    def play(puppet: Puppet) -> None:
        puppet.play(PACES[pace.value], board.setup.clock())

    with box("buttons"):
        add = ui.button("Add pose", icon="add", on_click=lambda: _with_puppet(board, Puppet.keep))
        undo = ui.button("Undo", icon="undo", on_click=lambda: _with_puppet(board, Puppet.undo))
        undo.props("outline")
        count = hint()
    with box("buttons"):
        show = ui.button("Show the robot", icon="play_arrow", on_click=lambda: _with_puppet(board, play))
        pace = ui.toggle(list(PACES), value="Normal").props("no-caps unelevated dense").classes("pace")
    updater.follow(
        lambda: _can_pose(board), lambda can: [each.set_enabled(can) for each in (add, undo, show)]
    )
    updater.follow(
        lambda: len(puppet.poses) if (puppet := board.puppet) else None,
        lambda poses: count.set_text("The arms are going limp." if poses is None else f"Poses: {poses}"),
    )


def _sliders(board: Board, updater: Updater) -> None:
    robot = board.setup.robot
    with ui.expansion("Set single joints").props("dense"), box("joints"):
        for side, arm in robot.arms.items():
            for column in robot.columns(arm.joints):
                ui.label(f"{side} {_plain(robot.joints[column].name)}")
                _slider(board, updater, column)


def _slider(board: Board, updater: Updater, column: int) -> None:
    joint = board.setup.robot.joints[column]

    def degrees() -> int:
        return round(math.degrees((puppet.pose if (puppet := board.puppet) else board.pose)[column]))

    def turn() -> None:
        if (wanted := slider.value) != degrees():
            _with_puppet(board, lambda puppet: puppet.turn(joint.name, math.radians(wanted)))
            slider.set_value(degrees())

    low, high = (round(math.degrees(angle)) for angle in joint.range)
    slider = ui.slider(min=low, max=high, value=degrees(), on_change=turn)
    slider.props(f"dense label aria-label={joint.name}")
    updater.only_if(lambda: board.puppet is not None).follow(degrees, slider.set_value)


def _plain(joint: str) -> str:
    """LShoulderPitch and l_shoulder_pitch are both "shoulder pitch"."""
    return " ".join(re.findall("[A-Z]?[a-z]+", joint[1:])).lower()
