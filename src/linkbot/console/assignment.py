"""What a trial asks of the person at the page."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Assignment:
    title: str
    text: str
    button: str = ""  # with which the person goes on
    verdict: str = ""  # on the task before
    pressed: threading.Event = field(default_factory=threading.Event)
