"""The robot, what its camera sees, and the simulator's table."""

import numpy as np
from nicegui import events, ui

from linkbot.body.layout import EMPTY
from linkbot.console.board import Board
from linkbot.console.panels.common import Updater, box, complaining, heading, hint
from linkbot.console.viewpoint import VIEWS, Viewpoint
from linkbot.values.errors import RefusalError
from linkbot.values.words import split_words


def robot(board: Board, updater: Updater) -> None:
    with ui.element("section").classes("card robot"):
        with box("stage"):
            # console.js fills each picture.
            box("picture").props("data-picture=robot role=img aria-label='The robot'")
            views = ui.toggle(list(VIEWS), on_change=lambda view: setattr(board, "view", view.value))
            views.props("no-caps unelevated dense").classes("views")
            banner = ui.label("Imagined: the robot is not moving").classes("imagined").props("role=note")
            obstacle = ui.label().classes("obstacle")
        with box("beneath"):
            with box("stack"):
                heading("What its camera sees")
                box("picture").props("data-picture=camera role=img aria-label='The camera'")
            with box("stack"):
                if board.simulated and not board.assignment:
                    _table(board, updater)
                else:
                    heading("Objects found")
                    updater.rebuild(
                        box("stack"), lambda: _found(board), lambda found: [*map(ui.label, found)]
                    )
    updater.follow(lambda: board.imagined_pose is not None, banner.set_visibility)
    updater.follow(lambda: board.view, views.set_value)
    updater.follow(lambda: board.puppet and len(board.puppet.poses), lambda _: obstacle.set_text(""))
    ui.on("drag", lambda drag: obstacle.set_text(_drag(board, drag)), throttle=0.04)


def _found(board: Board) -> list[str]:
    names = [f"{thing.name.replace('_', ' ')} ({thing.place or 'on no place'})" for thing in board.objects]
    return names or ["None."]


def _drag(board: Board, drag: events.GenericEventArguments) -> str:
    """What is in the hand's way, if anything."""
    setup, puppet = board.setup, board.puppet
    if puppet and not puppet.playing:
        goal = np.clip([float(drag.args["x"]), float(drag.args["y"])], 0, 1)
        try:
            puppet.drag(drag.args["hand"], goal, Viewpoint(setup.robot, setup.layout, board.view).spot)
        except RefusalError as refusal:
            return str(refusal)
    return ""


def _table(board: Board, updater: Updater) -> None:
    layout = board.setup.layout
    labels = [f"Place {rank + 1}" for rank in range(layout.row.most)] if layout.row else []
    labels = labels or [f"Robot's {place}" for place in layout.places]

    def laid() -> list[str]:
        names = split_words(board.arrangement) or layout.default
        return [*names, *[EMPTY] * (len(labels) - len(names))]

    def lay(names: list[str]) -> None:
        with complaining():
            board.arrange(names)

    def choose(rank: int, name: str) -> None:
        names = laid()
        if name != names[rank]:
            if name in layout.markers and name in names:  # there is only one, so the two change places
                names[names.index(name)] = names[rank]
            names[rank] = name
            lay(names)
            choices[rank].set_value(laid()[rank])  # until the simulator has agreed

    heading("On the table")
    if layout.row:
        hint("From its left to its right.")
    with box("places" + " many" * (len(labels) > 2)):
        choices = [
            ui.select([*layout.names, EMPTY], label=label, value=name).props("dense outlined options-dense")
            for label, name in zip(labels, laid(), strict=True)
        ]
    for rank, choice in enumerate(choices):
        choice.on_value_change(lambda chosen, rank=rank: choose(rank, chosen.value))
    with box("buttons"):
        buttons = [ui.button("Swap sides", icon="swap_horiz", on_click=lambda: lay(laid()[::-1]))]
        if layout.thing.mass:
            buttons.append(ui.button("Tidy", icon="replay", on_click=lambda: lay(laid())))
    for button in buttons:
        button.props("flat dense")
    updater.follow(laid, lambda names: [*map(ui.select.set_value, choices, names)])
    updater.follow(
        lambda: board.arm.kind == "free",
        lambda free: [each.set_enabled(free) for each in (*choices, *buttons)],
    )
