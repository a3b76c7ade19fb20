"""The networks at work, and the rehearsed motion beside the measured one."""

import math
from typing import Any

import numpy as np
from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.course import Course
from linkbot.console.insight import Cycle
from linkbot.console.panels.common import Updater, box, heading, hint
from linkbot.console.thinker import Thinker
from linkbot.grammar.model import Understanding
from linkbot.stack.models import choose_models
from linkbot.values.episode import Floats
from linkbot.values.meaning import parse_meaning
from linkbot.values.words import Words, split_words

_PERIOD = 0.24  # seconds: the core's tick
_JOINTS_SHOWN = 4
_COLOURS = ["#1f62b8", "#e07b00", "#23773b", "#9c3fb5"]
_LISTENING, _MOVING, _FAINT = "#e07b00", "#1f62b8", "#d9dee5"


def network(board: Board, updater: Updater, thinker: Thinker) -> None:
    has_grammar = choose_models(board.setup).core == "esn"
    if has_grammar:
        _guesses(board, updater, thinker)
    _slow_layer(board, updater, thinker, always=not has_grammar)
    _motion(board, updater)


def _guesses(board: Board, updater: Updater, thinker: Thinker) -> None:
    heading("The grammar's guess, word by word")
    verdict, rows = hint("Give a command to see it."), box("guesses")

    async def show(heard: tuple[Words, object]) -> None:
        if not (guesses := await thinker.ask(lambda insight: insight.guesses(heard[0]))):
            return
        rows.clear()
        with rows:
            for word, guess in guesses:
                ui.label(word).classes("word" + " unknown" * (word in guess.unknown))
                ui.label(str(guess.meaning or "no meaning yet")).classes("guess" + " sure" * guess.sure)
                ui.linear_progress(guess.confidence, show_value=False, size="8px").props("rounded")
                ui.label(f"{guess.confidence:.0%}").classes("figure")
        verdict.set_text(_verdict(guesses[-1][1]))

    updater.follow_slowly(
        lambda: (split_words(board.partial) or board.command, thinker.knowledge), show, _PERIOD
    )


def _verdict(guess: Understanding) -> str:
    if guess.unknown:
        return f"Never taught: {', '.join(guess.unknown)}. The robot does not act on such a sentence."
    return "It is sure enough to act." if guess.sure else f"It will not act at once: {guess.doubt}."


def _slow_layer(board: Board, updater: Updater, thinker: Thinker, always: bool) -> None:
    with box("plot") as plot:
        heading("The network's slow state")
        caption = hint("Give a command to see it travel.")
        chart = ui.echart({}).classes("chart slow-layer")
    plot.set_visibility(always)
    known: tuple[object, Cycle | None] = (None, None)

    async def show(progress: tuple[Course | None, Words, float]) -> None:
        nonlocal known
        course, words, _ = progress
        if course is None or not words:
            return
        if known[0] is not course:
            known = (course, await thinker.ask(lambda insight: insight.cycle(words, course.objects)))
        plot.set_visibility(always or known[1] is not None)
        if cycle := known[1]:
            caption.set_text(
                f'"{" ".join(words)}": the words steer it (orange), then it drives the arm (blue) '
                "and comes back to wait. Grey: its other behaviours."
            )
            _draw(chart, _cycle_chart(cycle, cycle.step_reached(course)))

    updater.follow_slowly(lambda: (board.course, _action(board), _reached(board)), show, _PERIOD)


def _action(board: Board) -> Words:
    """The words of the action under way; none for a replay or the way to rest."""
    course, order = board.course, board.order
    if course is None or order.kind != "perform" or order.instruction != course.instruction:
        return ()
    actions = parse_meaning(order["meaning"]).predicates[course.rank :]
    return (actions[0].name, *actions[0].arguments) if actions else ()


def _reached(board: Board) -> float:
    return board.course.reached if board.course else 0.0


def _cycle_chart(cycle: Cycle, step: int) -> dict[str, Any]:
    path, first = cycle.path, cycle.first
    # One line with gaps costs the browser less than a line for each behaviour.
    others = [point for other in cycle.atlas.cycles for point in (*_points(other), None)]
    names = zip(("waiting", *cycle.words), _points(path[[0, *cycle.word_ends]]), strict=True)
    label = {
        "show": True,
        "formatter": "{b}",
        "position": "left",
        "textBorderColor": "#fff",
        "textBorderWidth": 3,
    }
    words = {
        "data": [{"name": name, "value": at} for name, at in names],
        "label": label | {"color": "#1c2733"},
        "labelLayout": {"moveOverlap": "shiftY"},
    }
    axis = {"type": "value", "show": False, "min": "dataMin", "max": "dataMax"}
    return {
        "grid": {"left": 52, "right": 28, "top": 24, "bottom": 10},
        "xAxis": axis,
        "yAxis": axis,
        "series": [
            _curve(others, _FAINT, 1),
            _curve(_points(path[:first]), _LISTENING, 2.5),
            _curve(_points(path[first - 1 :]), _MOVING, 1, "dashed"),
            _curve(_points(path[first - 1 : step + 1]), _MOVING, 3),
            {"type": "scatter", "color": _LISTENING, "symbolSize": 8, "z": 4, **words},
            {"type": "scatter", "color": _MOVING, "symbolSize": 16, "data": _points(path[[step]]), "z": 5},
        ],
    }


def _motion(board: Board, updater: Updater) -> None:
    with box("plot"):
        heading("The motion, rehearsed and measured")
        caption = hint("Each motion is rehearsed before an arm moves.")
        chart = ui.echart({}).classes("chart motion")

    async def show(progress: tuple[Course | None, float]) -> None:
        if (course := progress[0]) and course.measured:
            gap = math.degrees(course.largest_gap())
            caption.set_text(f"Dashed: rehearsed. Solid: measured. They differ by {gap:.1f}° at most.")
            _draw(chart, _motion_chart(course))

    updater.follow_slowly(lambda: (board.course, _reached(board)), show, _PERIOD)


def _motion_chart(course: Course) -> dict[str, Any]:
    motions, series = (course.motion(course.planned), course.motion(course.measured)), []
    for column, colour in zip(course.liveliest(_JOINTS_SHOWN), _COLOURS, strict=False):
        for motion, style in zip(motions, ((1.5, "dashed"), (2, "solid")), strict=True):
            points = _points(np.column_stack([motion.times, np.degrees(motion.poses[:, column])]))
            series.append(_curve(points, colour, *style) | {"name": course.joints[column]})
    return {
        "grid": {"left": 44, "right": 16, "top": 10, "bottom": 62},
        "legend": {"bottom": 0, "icon": "roundRect", "itemHeight": 4, "itemWidth": 14, "selectedMode": False},
        "xAxis": {"type": "value", "axisLabel": {"formatter": "{value} s"}, "axisLine": {"onZero": False}},
        "yAxis": {"type": "value", "scale": True, "splitNumber": 4, "axisLabel": {"formatter": "{value}°"}},
        "series": series,
    }


def _curve(points: list[Any], colour: str, width: float, style: str = "solid") -> dict[str, Any]:
    line = {"width": width, "type": style}
    return {
        "type": "line",
        "data": points,
        "color": colour,
        "lineStyle": line,
        "showSymbol": False,
        "silent": True,
    }


def _points(rows: Floats) -> list[Any]:
    return list(np.round(rows, 2).tolist())


def _draw(chart: ui.echart, options: dict[str, Any]) -> None:
    chart.options.update(options, animation=False)
    chart.update()
