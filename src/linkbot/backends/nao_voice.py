"""NAO's own voice."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable

from linkbot.speech.voice import MOST_QUEUED, SECONDS_A_CHARACTER, plain_text

_PATIENCE = 5.0  # seconds, on top of what a text's length calls for


class NaoVoice:
    """`speak(text, seconds)` returns when the text has been said; `hush` must not wait.

    Both raise RuntimeError, as libqi does, when the robot fails or the time is up.
    """

    def __init__(self, speak: Callable[[str, float], object], hush: Callable[[], object]) -> None:
        self._speak, self._hush = speak, hush
        self._texts: deque[str] = deque(maxlen=MOST_QUEUED)
        self._busy = self._cancelled = self._closed = False
        self._changed = threading.Condition()
        self.fault = ""
        threading.Thread(target=self._work, name="voice", daemon=True).start()

    @property
    def speaking(self) -> bool:
        with self._changed:
            return self._busy or bool(self._texts)

    def say(self, text: str) -> None:
        with self._changed:
            if not self._closed and (plain := plain_text(text)):
                self._texts.append(plain)
                self._changed.notify()

    def cancel(self) -> None:
        with self._changed:
            self._texts.clear()
            if self._busy:
                self._cancelled = True
                self._fall_silent()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()
            self._changed.notify()

    def _fall_silent(self) -> None:
        with contextlib.suppress(RuntimeError):
            self._hush()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = self._cancelled = False
                self._changed.wait_for(lambda: self._texts or self._closed)
                if self._closed:
                    return
                text, self._busy = self._texts.popleft(), True
            try:
                self._speak(text, _PATIENCE + SECONDS_A_CHARACTER * len(text))
                self.fault = ""
            except RuntimeError as error:
                if not self._cancelled:
                    self._fall_silent()
                    cause = " ".join(str(error).split()).rstrip(".")
                    self.fault = f"NAO did not finish speaking ({cause}); check the link to it."
