"""The logic of a node, free of ROS. A node or the lockstep runner gives it messages and the time."""

from collections.abc import Callable
from typing import Any

from linkbot.values.event import Event

Send = Callable[[str, Any], None]


class Part:
    """Each method `on_<topic>(value, now)` reads that topic."""

    writes: tuple[str, ...] = ()
    period: float = 0.25  # seconds between ticks

    def __init__(self, send: Send) -> None:
        self.send = send
        self.finished = False  # ends its node
        self.unjoined: Callable[[], list[str]] = list  # its topics that have nobody at the other end yet

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(name.removeprefix("on_") for name in dir(type(self)) if name.startswith("on_"))

    def receive(self, topic: str, value: object, now: float) -> None:
        getattr(self, f"on_{topic}")(value, now)

    def tell(self, topic: str, kind: str, now: float, instruction: int = 0, **fields: str) -> None:
        self.send(topic, Event(now, kind, instruction, fields))

    def recover(self, now: float) -> None:
        """Called first of all if this part takes the place of one that died in mid-run."""

    def tick(self, now: float) -> None:
        """Called every `period`."""

    def fault(self, now: float) -> str:
        """Why this part cannot do its job at present; empty when it can."""
        return ""

    def notice(self, now: float) -> str:
        """What the user should know, though the part works."""
        return ""

    def wind_down(self, now: float) -> bool:
        """Called again and again after the signal to end, for as long as it returns true. Ticks go on."""
        return False

    def close(self, now: float) -> None:
        """Called once, while messages can still be sent."""
