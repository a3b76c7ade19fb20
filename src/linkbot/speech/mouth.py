"""The part that speaks, and tells the ear when."""

from typing import Protocol

from linkbot.values.event import Event
from linkbot.values.part import Part, Send


class Speaker(Protocol):
    """A voice. `say` returns at once, and sentences are spoken in order."""

    @property
    def speaking(self) -> bool: ...

    @property
    def fault(self) -> str: ...

    def say(self, text: str) -> None: ...

    def cancel(self) -> None: ...

    def close(self) -> None: ...


class Mouth(Part):
    writes = ("speaking",)
    period = 0.05

    def __init__(self, send: Send, now: float, voice: Speaker) -> None:
        super().__init__(send)
        self._voice = voice
        self._speaking = False
        self.tell("speaking", "off", now)  # in case an earlier process died in mid-sentence

    def on_say(self, text: str, now: float) -> None:
        self._voice.say(text)
        self.tick(now)

    def on_latch(self, request: Event, now: float) -> None:
        if request.kind == "stop":
            self._voice.cancel()

    def tick(self, now: float) -> None:
        if self._voice.speaking != self._speaking:
            self._speaking = not self._speaking
            self.tell("speaking", "on" if self._speaking else "off", now)

    def notice(self, now: float) -> str:
        return self._voice.fault

    def close(self, now: float) -> None:
        self._voice.close()
