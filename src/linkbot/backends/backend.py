"""What the bridge needs from a robot or a simulator."""

from dataclasses import dataclass
from typing import Protocol

from linkbot.values.episode import Floats
from linkbot.values.sensing import Joints


@dataclass(frozen=True, eq=False)
class Reading:
    stamp: float
    pose: Floats  # measured; every joint, in the order of the robot's description
    touched: tuple[str, ...] = ()  # what the robot began to touch since the last reading
    world: Joints | None = None  # a simulator's whole state, for the process that draws it


class Backend(Protocol):
    starts_latched: bool  # true for real hardware

    def read(self, now: float) -> Reading: ...

    def command(self, pose: Floats) -> None: ...
