"""The conversation, as the page shows it."""

from collections import deque
from dataclasses import dataclass

from linkbot.values.event import Event

KEPT = 150  # lines
_FIELDS = {
    "heard": "text",
    "meaning": "text",
    "said": "text",
    "touched": "object",
    "landed": "text",
    "done": "",
}
_REASONS = ("refused", "stopped")


@dataclass(frozen=True)
class Line:
    number: int
    kind: str  # the event's, or "asked"
    text: str


class Transcript:
    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=KEPT)
        self._reason = ""
        self.count = 0

    def add(self, event: Event) -> None:
        kind = event.kind
        if kind in _REASONS:
            text = self._reason = event["reason"]
        elif kind == "said":
            # The robot speaks each reason, and once is enough to read it.
            text, self._reason = event["text"].removeprefix(self._reason).strip(), ""
            kind = "asked" if text.endswith("?") else kind
        elif kind in _FIELDS:
            text = event[_FIELDS[kind]]
        else:
            return
        if text or kind != "said":
            self._lines.append(Line(self.count + 1, kind, text))
            self.count += 1

    def after(self, number: int) -> list[Line]:
        return [line for line in self._lines.copy() if line.number > number]
