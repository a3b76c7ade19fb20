"""Runs the parts of the stack in one process, on a clock of its own: no DDS and no sleeping."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from linkbot.messages.topics import TOPICS
from linkbot.values.part import Part

Tap = Callable[[Any], None]

_STATES = {name for name, topic in TOPICS.items() if topic.delivery == "state"}


class Lockstep:
    """Messages arrive in the order sent and take no time, so the same input always gives the same run."""

    def __init__(self) -> None:
        self.now = 0.0
        self._parts: list[Part] = []
        self._readers: dict[str, list[Part]] = defaultdict(list)
        self._taps: dict[str, list[Tap]] = defaultdict(list)
        self._mail: deque[tuple[str, Any]] = deque()
        self._ticks: list[tuple[float, int]] = []
        self._states: dict[str, Any] = {}

    def add(self, part: Part) -> None:
        """As in ROS, a part that joins late gets the last message of each state topic."""
        heapq.heappush(self._ticks, (self.now, len(self._parts)))
        self._parts.append(part)
        for topic in part.reads:
            self._readers[topic].append(part)
            if topic in self._states:
                part.receive(topic, self._states[topic], self.now)

    def tap(self, topic: str, listener: Tap) -> None:
        self._taps[topic].append(listener)

    def send(self, topic: str, value: object) -> None:
        self._mail.append((topic, value))

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Let time pass; true if `until` came true first."""
        end = self.now + seconds
        while True:
            self._deliver()
            if until():
                return True
            due, index = self._ticks[0]
            if due > end:
                self.now = end
                return False
            self.now, part = due, self._parts[index]
            heapq.heapreplace(self._ticks, (round(due + part.period, 9), index))
            part.tick(due)

    def close(self) -> None:
        for part in self._parts:
            part.close(self.now)
        self._deliver()

    def _deliver(self) -> None:
        while self._mail:
            topic, value = self._mail.popleft()
            if topic in _STATES:
                self._states[topic] = value
            for listener in self._taps[topic]:
                listener(value)
            for part in self._readers[topic]:
                part.receive(topic, value, self.now)
