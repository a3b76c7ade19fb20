"""The robot's voice, and speech as samples for demonstrations and tests."""

import io
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence

import numpy as np
import soundfile

from linkbot.speech.audio import Converter, Samples
from linkbot.speech.devices import portaudio
from linkbot.values.errors import LinkbotError

DEFAULT_VOICE = "en-us"
LONGEST_TEXT = 2000  # characters; the rest is not spoken
MOST_QUEUED = 20  # beyond it, the oldest waiting text is dropped
SECONDS_A_CHARACTER = 0.15


class Voice:
    """Speaks texts in order, each in a child process that can be cut off.

    `command` replaces the speech program: it gets the text on standard input. A text may take
    `timeout` seconds, plus the time that its length calls for.
    """

    def __init__(self, command: Sequence[str] = (), timeout: float = 5.0) -> None:
        self._command = list(command) or [sys.executable, "-m", "linkbot.speech.speaker"]
        self._timeout = timeout
        self.fault = "" if command else _output_fault()
        self._closed = bool(self.fault)
        self._texts: deque[str] = deque(maxlen=MOST_QUEUED)
        self._child: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        self._changed = threading.Condition()
        self._worker = threading.Thread(target=self._work, name="voice", daemon=True)
        self._worker.start()

    def say(self, text: str) -> None:
        with self._changed:
            if not self._closed and (plain := plain_text(text)):
                self._texts.append(plain)
                self._changed.notify()

    @property
    def speaking(self) -> bool:
        """True from `say` until the last queued text has been played."""
        with self._changed:
            return bool(self._texts or self._child)

    def cancel(self) -> None:
        with self._changed:
            self._texts.clear()
            if self._child:
                self._cancelled = True
                self._child.kill()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()
            self._changed.notify()
        self._worker.join()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._texts or self._closed)
                if self._closed:
                    return
                text, self._cancelled = self._texts.popleft(), False
                try:
                    child = self._child = subprocess.Popen(
                        self._command,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.PIPE,
                    )
                except OSError as error:
                    self.fault = (
                        f"Cannot start {self._command[0]} ({error.strerror}); check that it is installed."
                    )
                    continue
            with child:
                fault = self._wait(child, text)
            with self._changed:
                self._child = None
                if not self._cancelled:
                    self.fault = fault

    def _wait(self, child: "subprocess.Popen[bytes]", text: str) -> str:
        limit = self._timeout + SECONDS_A_CHARACTER * len(text)
        try:
            _, errors = child.communicate(text.encode(), limit)
        except subprocess.TimeoutExpired:
            child.kill()
            return f"Speaking timed out after {limit:.0f} s; check the sound device."
        if child.returncode == 0:
            return ""
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2] or f"exit {child.returncode}"
        return f"Speaking failed ({cause}); check the sound device, and that espeak-ng is installed."


def _output_fault() -> str:
    try:
        devices = portaudio().query_devices()
    except LinkbotError as error:
        return str(error)
    if any(device["max_output_channels"] > 0 for device in devices):
        return ""
    return "There is no sound device; plug in a loudspeaker to hear the robot."


def plain_text(text: str) -> str:
    """Without what speech engines take for markup: SSML, [[phonemes]], \\escapes\\ and control codes."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_TEXT])
    return " ".join(re.sub(r"[<>\[\]\\]", " ", printable).split())


def synthesise(text: str, voice: str = "") -> Samples:
    """`voice` is one of espeak-ng's, such as "en-gb" or "en-us+f3"."""
    if not (plain := plain_text(text)):
        return np.zeros(0, np.int16)
    command = ["espeak-ng", "--stdin", "--stdout", "-b", "1", "-s", "150", "-v", voice or DEFAULT_VOICE]
    try:
        done = subprocess.run(command, input=plain.encode(), capture_output=True, check=True, timeout=60)
    except FileNotFoundError as error:
        raise LinkbotError(
            "Making speech needs espeak-ng; install it with 'sudo apt install espeak-ng'."
        ) from error
    except subprocess.SubprocessError as error:
        raise LinkbotError(
            f"espeak-ng cannot speak as '{voice or DEFAULT_VOICE}'; choose from 'espeak-ng --voices'."
        ) from error
    wave, rate = soundfile.read(io.BytesIO(done.stdout), dtype="int16")
    return Converter(rate, 1).convert(wave, last=True)
