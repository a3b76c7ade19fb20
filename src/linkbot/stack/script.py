"""Works through `--say` and `--wav` in order, each after the robot has dealt with the last."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from linkbot.speech.audio import RATE, read_audio
from linkbot.values.event import Event
from linkbot.values.part import Part

# Seconds after the robot's last word, so that its echo does not mask the next file.
_ECHO = 0.6
# Silence after a file, long enough for the end of speech to be noticed as it would be live.
_TAIL = 0.7
_MARK_REPEAT = 5.0


class Script:
    """A mark follows each step through the stack. When the dialogue echoes it at rest, the step is done."""

    def __init__(self, part: Part, steps: Sequence[tuple[str, str]]) -> None:
        self._part = part
        self._steps = [(kind, value if kind == "say" else read_audio(Path(value))) for kind, value in steps]
        self._run = self._work()
        self._now = 0.0
        self.dialogue = Event(0, "")
        self.quiet_since: float | None = 0.0  # None while the robot speaks
        self.finished = False

    def advance(self, now: float) -> None:
        self._now = now
        self.finished = next(self._run, True)

    def _work(self) -> Iterator[bool]:
        for number, (kind, content) in enumerate(self._steps):
            mark = f"{self._now:.3f}/{number}"
            if isinstance(content, str):
                self._part.tell("utterance", "typed", self._now, text=content)
            else:
                yield from self._play(content)
            due = self._now
            while (
                self.dialogue["mark"] != mark or self.dialogue.kind == "acting" or self.dialogue["training"]
            ):
                # Again and again, since a node that is restarted loses it.
                if self.dialogue["mark"] != mark and self._now >= due:
                    due = self._now + _MARK_REPEAT
                    self._part.tell(
                        "utterance" if kind == "say" else "listening", "mark", self._now, name=mark
                    )
                yield False
            yield from self._wait(0.1)  # for the last events, which travel on another topic
        yield from self._wait_for_quiet(0)

    def _play(self, samples: np.ndarray) -> Iterator[bool]:
        yield from self._wait_for_quiet(_ECHO)
        samples = np.pad(samples, (RATE // 5, round(_TAIL * RATE)))
        start, sent = self._now, 0
        while sent < len(samples):
            yield False
            due = round((self._now - start) * RATE)
            self._part.send("audio", samples[sent:due])
            sent = max(sent, due)

    def _wait(self, seconds: float) -> Iterator[bool]:
        end = self._now + seconds
        while self._now < end:
            yield False

    def _wait_for_quiet(self, seconds: float) -> Iterator[bool]:
        while self.quiet_since is None or self._now - self.quiet_since < seconds:
            yield False
