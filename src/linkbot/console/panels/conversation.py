"""What was heard, understood, asked and refused, and the ways to answer."""

from collections.abc import Callable

from nicegui import ui

from linkbot.console.board import Board
from linkbot.console.lines import why_no_microphone
from linkbot.console.panels.assignment import assignment
from linkbot.console.panels.common import Updater, box, heading, hint
from linkbot.console.thinker import Thinker
from linkbot.console.transcript import KEPT, Line
from linkbot.dialogue.phrases import load_phrases
from linkbot.dialogue.supervisor import MAX_LETTERS

_NOTES = {
    "meaning": ("psychology", "Understood"),
    "touched": ("touch_app", "Touched"),
    "landed": ("sports_baseball", "Landed"),
    "done": ("check_circle", "Done"),
    "refused": ("block", "Refused"),
    "stopped": ("front_hand", "Stopped"),
}
_SUGGESTIONS = 3


def conversation(
    board: Board, updater: Updater, thinker: Thinker, open_teaching: Callable[[], object]
) -> None:
    with ui.element("section").classes("card conversation"):
        if board.assignment:
            assignment(board, updater)
        heading("Conversation")
        with box("scroller"), box("talk"):
            examples = "" if board.assignment else " Or try one of those below."
            welcome = hint(f"Type a command, or press the microphone and speak.{examples}")
            log = box("talk").props("role=log")
            partial = ui.label().classes("line heard partial")
        answers, suggestions = box("buttons"), box("buttons")
        _composer(board)
    shown = 0

    def extend(count: int) -> None:
        nonlocal shown
        for line in board.transcript.after(shown):
            with log:
                _line(line)
            shown = line.number
        while len(log.default_slot.children) > KEPT:
            log.remove(0)
        welcome.set_visibility(not count)

    def offer(offered: tuple[list[tuple[str, str]], bool]) -> None:
        for rank, (label, intent) in enumerate(offered[0]):
            button = ui.button(label, on_click=_saying(board, load_phrases().intents[intent][0]))
            button.props("outline" if rank else "")
        if offered[1]:
            ui.button("Teach it what that meant", icon="school", on_click=open_teaching).props("outline")

    async def suggest(_: object) -> None:
        sentences = await thinker.ask(lambda insight: insight.suggestions(board.objects, _SUGGESTIONS))
        suggestions.clear()
        with suggestions:
            for sentence in sentences:
                ui.button(sentence, on_click=_saying(board, sentence)).props("flat dense").classes("example")

    updater.follow(lambda: board.transcript.count, extend)
    updater.follow(lambda: board.partial, lambda text: partial.set_text(text and f"{text} …"))
    updater.rebuild(answers, lambda: (_answers(board), _correctable(board)), offer)
    # In a trial, examples would put words in the user's mouth.
    updater.follow(
        lambda: board.dialogue.kind in ("ready", "acting") and not board.assignment,
        suggestions.set_visibility,
    )
    updater.only_if(lambda: board.arm.kind == "free").follow_slowly(
        lambda: ([(thing.name, thing.place) for thing in board.objects], thinker.knowledge), suggest, 0.5
    )


def _line(line: Line) -> None:
    if line.kind not in _NOTES:
        ui.label(line.text).classes(f"line {line.kind}")
        return
    icon, title = _NOTES[line.kind]
    with box(f"note {line.kind}"):
        ui.icon(icon)
        ui.label(f"{title}: {line.text}" if line.text else title)


def _answers(board: Board) -> list[tuple[str, str]]:
    """A label and an intent of `config/dialogue.yaml` for each answer that fits this turn."""
    turn, mode = board.dialogue.kind, board.dialogue["mode"]
    if turn == "confirming":
        return [("Yes", "agree"), ("No", "disagree")]
    if turn == "listening" and mode.startswith("teach"):
        return [("Show me again", "again"), ("Skip", "cancel"), ("End the lesson", "test_actions")]
    if turn in ("asking", "listening"):
        return [("Never mind", "cancel")]
    return [("End the lesson", "test_actions")] if mode.startswith("teach") else []


def _correctable(board: Board) -> bool:
    last = board.transcript.after(board.transcript.count - 2)
    refused = [line.kind for line in last] == ["heard", "refused"]
    return refused and board.dialogue.kind == "ready" and not board.setup.options.frozen


def _saying(board: Board, sentence: str) -> Callable[[], None]:
    return lambda: board.say(sentence)


def _composer(board: Board) -> None:
    def send() -> None:
        if sentence := (entry.value or "").strip():
            board.say(sentence)
        entry.set_value("")

    with box("composer"):
        # console.js serves it.
        microphone = ui.button(icon="mic").props("round aria-label=Microphone").classes("microphone")
        entry = ui.input(placeholder="Tell the robot what to do").on("keydown.enter", send)
        # A longer paste must reach the robot too long, and be refused, rather than be cut short.
        entry.props(
            f"dense outlined autofocus aria-label=Sentence autocomplete=off maxlength={2 * MAX_LETTERS}"
        )
        ui.button(icon="send", on_click=send).props("round flat aria-label=Send")
    reason = why_no_microphone(board)
    microphone.set_enabled(not reason)
    hint(reason)
    box("hint microphone-state")
