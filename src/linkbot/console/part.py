"""The console as a node of the graph."""

import sys
from pathlib import Path

from linkbot.console.access import read_token
from linkbot.console.address import listen, page_address
from linkbot.console.board import Board
from linkbot.console.server import Server
from linkbot.stack.script import Script
from linkbot.stack.setup import Setup
from linkbot.values.event import Event
from linkbot.values.part import Part

# Seconds for which one thread may keep the others, and so a stop, waiting. Python's default is 5 ms.
_THREAD_TURN = 0.001


class Host(Part):
    """Keeps the server running."""

    def __init__(self, board: Board) -> None:
        super().__init__(board.send)
        host, port = board.setup.options.console_host, board.setup.options.console_port
        token = read_token(host)
        self._server = Server(board, listen(host, port), token)
        print(f"The console is at {page_address(host, port)}", file=sys.stderr, flush=True)

    def fault(self, now: float) -> str:
        return "" if self._server.serving else "The web server is not running."

    def close(self, now: float) -> None:
        self._server.close()


class Demo(Part):
    """Plays an audio file to the robot, once the stack is ready and a page is there to watch."""

    writes = ("audio", "listening")
    period = 0.04

    def __init__(self, board: Board, file: Path) -> None:
        super().__init__(board.send)
        self._board, self._script = board, Script(self, [("wav", str(file))])
        file.unlink()  # a console that is started again must not play it again
        self._begun = False

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self._script.dialogue = dialogue

    def tick(self, now: float) -> None:
        self._begun = self._begun or bool(self._board.pages and self._script.dialogue["mark"])
        if self._begun:
            self._script.advance(now)


def build(setup: Setup) -> list[Part]:
    sys.setswitchinterval(_THREAD_TURN)
    board, file = Board(setup), Path(setup.options.demo)
    return [board, Host(board), *([Demo(board, file)] if file.is_file() else [])]
