"""The far end of a `Relay`. It runs under another Python, so it imports the standard library alone."""

import contextlib
import os
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from linkbot.values.errors import LinkbotError

LONGEST_FAREWELL = 2  # seconds


class RelayEnd:
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._sending = pipe, threading.Lock()
        self.orders: queue.Queue[tuple[Any, ...]] = queue.Queue()
        self.ending = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, kind: str, *values: object) -> None:
        """From any thread."""
        with self._sending, contextlib.suppress(OSError):
            self._pipe.send((kind, *values))

    def _listen(self) -> None:
        # However the bridge ends, its end of the pipe closes.
        with contextlib.suppress(EOFError, OSError):
            while (order := self._pipe.recv())[0] != "end":
                self.orders.put(order)
        self.ending.set()
        signal.alarm(LONGEST_FAREWELL)  # ends the process, even in a call that never returns


def serve(run: Callable[[RelayEnd, dict[str, Any]], None]) -> None:
    """`run` sends `ready` before anything else, and returns once `ending` is set."""
    end = RelayEnd(Connection(int(sys.argv[3])))
    try:
        run(end, end.orders.get()[1])
    except LinkbotError as error:
        end.send("failed", str(error))
    except Exception:
        traceback.print_exc()
    sys.stderr.flush()
    os._exit(0)  # the libraries' own threads can hang an orderly exit
