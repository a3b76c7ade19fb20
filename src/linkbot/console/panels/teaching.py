"""Teaching. Each button says what the user could have said, so the dialogue keeps all the rules."""

import re

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.panels.common import Updater, box, heading, hint
from linkbot.console.panels.posing import posing
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.dialogue.phrases import load_phrases
from linkbot.values.example import Example
from linkbot.values.words import split_words

_STILL_CORRECTABLE = 45.0  # seconds; the dialogue allows a little more
_MOST_LISTED = 100


def teaching(board: Board, updater: Updater) -> None:
    frozen = board.setup.options.frozen
    _training(board, updater)
    with box("stack") as lesson:
        posing(board, updater)
    with box("stack") as menu:
        if frozen:
            hint("This run is frozen: the robot learns nothing and forgets nothing.")
        else:
            _sentence(board, updater)
            _motion(board, updater)
        heading("Lessons")
        updater.rebuild(box("lessons"), lambda: board.lessons, lambda lessons: _lessons(board, lessons))
    updater.follow(lambda: bool(board.dialogue["showing"]), lesson.set_visibility)
    updater.follow(lambda: not board.dialogue["showing"], menu.set_visibility)


def _open_with(board: Board, opening: str, words: str) -> None:
    board.say(f"{load_phrases().openings[opening][-1]} {words}")


def _entry(label: str, example: str) -> ui.input:
    return ui.input(label, placeholder=example).props("dense outlined stack-label autocomplete=off")


def _sentence(board: Board, updater: Updater) -> None:
    def teach() -> None:
        if not (split_words(new.value or "") and split_words(known.value or "")):
            ui.notify("Fill in both sentences.", type="warning", position="top")
            return
        fresh = board.setup.clock() - board.command_at < _STILL_CORRECTABLE
        if not (fresh and split_words(new.value) == board.command):
            board.say(new.value)
        _open_with(board, "correct", known.value)
        known.set_value("")

    heading("Teach a sentence")
    new = _entry("When I say", "a sentence that it gets wrong")
    with box("composer"):
        known = _entry("I mean", "a command that it knows").on("keydown.enter", teach)
        ui.button("Teach", on_click=teach)
    hint("It learns at once, and then does it.")
    updater.follow(lambda: board.command, lambda words: new.set_value(" ".join(words)))


def _motion(board: Board, updater: Updater) -> None:
    def begin() -> None:
        _open_with(board, "show", name.value or "")
        name.set_value("")

    heading("Teach a motion")
    with box("composer"):
        name = _entry("Its name", "wave").on("keydown.enter", begin)
        start = ui.button("Start", on_click=begin)
    how = hint()
    way = "You pose the arms in the picture" if board.simulated else "You guide the limp arms by hand"

    way = "You steer the arms with the stick" if board.steered else way

    def show(can_relax: bool) -> None:
        start.set_enabled(can_relax)
        how.set_text(f"{way}, and it trains a network." if can_relax else "These arms cannot go limp.")

    updater.follow(lambda: board.steered or bool(board.arm["can_relax"]), show)
    quiz = load_phrases().intents["teach_actions"][0]
    with box("buttons"):
        ui.button("Or let it act, and name what it does", on_click=lambda: board.say(quiz)).props(
            "flat dense"
        )


def _training(board: Board, updater: Updater) -> None:
    with box("training") as card:
        heading("Training")
        bar = ui.linear_progress(show_value=False, size="10px").props("rounded")
        detail = hint()

    def show(progress: str) -> None:
        """`progress` is the trainer's own progress bar."""
        share, error = re.search(r"(\d+)%", progress), re.search(r"error [\d.]+ rad", progress)
        bar.props(remove="indeterminate") if share else bar.props("indeterminate")
        bar.set_value(int(share[1]) / 100 if share else 0)
        figures = ", ".join(found[0] for found in (share, error) if found) or "Starting"
        detail.set_text(f"{figures}. You can talk to the robot meanwhile.")

    updater.follow(lambda: bool(board.dialogue["training"]), card.set_visibility)
    updater.follow(lambda: board.dialogue["progress"], show)


def _lessons(board: Board, lessons: tuple[Example, ...]) -> None:
    if not lessons:
        hint("None yet. What you teach is kept for next time.")
    for lesson in reversed(lessons[-_MOST_LISTED:]):
        _lesson(board, lesson)
    if len(lessons) > _MOST_LISTED:
        hint(f"`linkbot lessons` lists the {len(lessons) - _MOST_LISTED} older ones too.")


def _lesson(board: Board, lesson: Example) -> None:
    sentence, shown = " ".join(lesson.words), lesson.meaning == bare_meaning(lesson.words)
    with box("lesson"):
        with box("grow"):
            ui.label(sentence).classes("word")
            hint("a motion that you showed" if shown else f"means: {lesson.meaning}")
        buttons = [ui.button("Try", on_click=lambda: board.say(sentence))]
        if shown:
            buttons.append(ui.button("Replay", on_click=lambda: _open_with(board, "replay", sentence)))
        if not board.setup.options.frozen:
            forget = ui.button("Forget", color="negative")
            buttons.append(forget.on_click(lambda: _open_with(board, "delete", sentence)))
    for button in buttons:
        button.props("flat dense")
