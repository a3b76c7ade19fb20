"""Keeps a session with a NAO open, and polls it away from the bridge's ticks."""

import contextlib
import threading
import time
from collections.abc import Callable

from linkbot.backends.qi_session import PATIENCE, Session
from linkbot.values.errors import LinkbotError

Job = Callable[[Session], None]

_RETRY = 0.5  # seconds


class Line:
    """`prepare` runs on each new session, and each of `polls` at its period, in a thread of its own."""

    def __init__(self, open_session: Callable[[], Session], prepare: Job, polls: dict[Job, float]) -> None:
        self._open_session, self._prepare, self._polls = open_session, prepare, polls
        self._closing = threading.Event()
        self.trouble = ""  # why the session cannot be opened again
        self.session = self._open()
        self._threads = [
            threading.Thread(target=self._poll, args=poll, daemon=True) for poll in polls.items()
        ]
        for thread in (*self._threads, threading.Thread(target=self._mend, daemon=True)):
            thread.start()

    def close(self, release: Job) -> None:
        self._closing.set()
        with contextlib.suppress(RuntimeError):
            release(self.session)
        self.session.close()
        # A thread that is inside libqi when Python ends would abort the process.
        for thread in self._threads:
            thread.join(1)

    def _open(self) -> Session:
        session = self._open_session()
        try:
            self._prepare(session)
        except RuntimeError as error:
            session.close()
            cause = " ".join(str(error).split()).rstrip(".")
            raise LinkbotError(f"NAO does not answer as expected ({cause}); restart it.") from error
        self._answered_at = time.monotonic()
        return session

    def _poll(self, job: Job, period: float) -> None:
        began = time.monotonic()
        while not self._closing.wait(max(0.001, began + period - time.monotonic())):
            began = time.monotonic()
            # What a failed poll would have read grows old, and the backend acts on that.
            with contextlib.suppress(RuntimeError):
                job(self.session)
                self._answered_at = time.monotonic()

    def _mend(self) -> None:
        while not self._closing.wait(_RETRY):
            if self.session.connected and time.monotonic() - self._answered_at < PATIENCE:
                continue
            self.session.close()
            try:
                self.session, self.trouble = self._open(), ""
            except LinkbotError as error:
                self.trouble = str(error)
        self.session.close()  # it may have opened while the line was being closed
