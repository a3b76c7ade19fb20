"""Keeps a session with a NAO open, and polls it away from the bridge's ticks."""

import contextlib
import threading
import time
from collections.abc import Callable

from linkbot.backends.qi_session import PATIENCE, Session
from linkbot.values.errors import LinkbotError

Job = Callable[[Session], None]
Polls = dict[Job, tuple[float, float]]

_RETRY = 0.5  # seconds
_BRISK = 2.0  # seconds after a `stir`


class Line:
    """`prepare` runs on each new session, and each of `polls` in a thread of its own.

    A poll has two periods: a short one for a while after each `stir`, and a long one for a robot at rest.
    """

    def __init__(self, open_session: Callable[[], Session], prepare: Job, polls: Polls) -> None:
        self._open_session, self._prepare, self._polls = open_session, prepare, polls
        self._closing = threading.Event()
        self._stirring, self._brisk_until = threading.Condition(), 0.0
        self.trouble = ""  # why the session cannot be opened again
        self.session = self._open()
        self._threads = [
            threading.Thread(target=self._poll, args=poll, daemon=True) for poll in polls.items()
        ]
        for thread in (*self._threads, threading.Thread(target=self._mend, daemon=True)):
            thread.start()

    def stir(self) -> None:
        with self._stirring:
            self._brisk_until = time.monotonic() + _BRISK
            self._stirring.notify_all()

    def close(self, release: Job) -> None:
        self._closing.set()
        self.stir()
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

    def _poll(self, job: Job, periods: tuple[float, float]) -> None:
        began, (short, long) = time.monotonic(), periods
        while True:
            with self._stirring:
                self._stirring.wait_for(
                    lambda: time.monotonic() < self._brisk_until, began + long - time.monotonic()
                )
            if self._closing.wait(max(0.0, began + short - time.monotonic())):
                return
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
