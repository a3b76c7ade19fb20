"""What stands between a node's parts and the wire, free of ROS: a clock that never jumps, and order."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from linkbot.messages.topics import TOPICS
from linkbot.values.errors import LinkbotError

_JUMP = 0.005  # seconds; a time service slews both clocks alike, so any more is a step
_NOTICEABLE = 0.5
_JUMP_SHOWN = 10.0
_OVERTAKING = 2.0  # a stamp that is further behind the last comes from a clock that was set back
_LATE_IMAGE = 2.0
_OTHER_CLOCK = 60.0  # no image is this late, so its camera keeps another time


def uptime() -> float:
    """It counts a suspend, so that a motion does not go on when the laptop is opened again."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


class Post:
    """Parts live by the wall clock as it was at the start. Stamps on the wire follow it as it is now.

    So a step of the wall clock leaves every motion and time-out alone, and other nodes still agree with us.
    """

    def __init__(
        self, steady: Callable[[], float] = uptime, wall: Callable[[], float] | None = time.time
    ) -> None:
        """Under simulated time, `steady` is the simulator's clock and there is no `wall`."""
        self._steady, self._wall = steady, wall
        self._origin = self._measure()
        self._lead = 0.0  # of the wall clock over ours
        self._jump = (-math.inf, 0.0)  # when the last was, and how far
        self._stamps: dict[str, float] = {}

    def now(self) -> float:
        return self._steady() + self._origin

    def outgoing(self, value: Any) -> Any:
        return _shifted(value, self._current_lead())

    def incoming(self, topic: str, value: Any) -> Any:
        """None for a reading that a newer one has overtaken. Raises LinkbotError for a late image."""
        value = _shifted(value, -self._current_lead())
        if TOPICS[topic].delivery != "sensor" or not (stamp := getattr(value, "stamp", 0)):
            return value
        if 0 < self._stamps.get(topic, stamp) - stamp < _OVERTAKING:
            return None
        self._stamps[topic] = stamp
        if topic == "image" and _LATE_IMAGE < self.now() - stamp < _OTHER_CLOCK:
            raise LinkbotError("Images arrive too late; check the camera's link, and its computer's clock.")
        return value

    @property
    def notice(self) -> str:
        when, step = self._jump
        if self.now() - when > _JUMP_SHOWN:
            return ""
        way = "ahead" if step > 0 else "back"
        return f"This computer's clock was set {abs(step):.0f} s {way}; the robot goes on."

    def _measure(self) -> float:
        """How far the clocks are apart. The process may be held up between two readings."""
        while self._wall:
            before, wall, after = self._steady(), self._wall(), self._steady()
            if after - before < _JUMP / 4:
                return wall - before
        return 0.0

    def _current_lead(self) -> float:
        lead = self._measure() - self._origin
        if abs(step := lead - self._lead) > _JUMP:
            self._lead = lead
            if abs(step) > _NOTICEABLE:
                self._jump = (self.now(), step)
        return self._lead


def _shifted(value: Any, seconds: float) -> Any:
    if seconds and isinstance(value, list):
        return [_shifted(one, seconds) for one in value]
    # Some cameras leave the stamp at zero.
    return replace(value, stamp=value.stamp + seconds) if seconds and getattr(value, "stamp", 0) else value
