"""Runs the parts of the stack in one process, on a clock of its own: no DDS and no sleeping."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from linkbot.values.part import Part

Tap = Callable[[Any], None]


class Lockstep:
    """Messages arrive in the order sent and take no time, so the same input always gives the same run."""

    def __init__(self) -> None:
        self.now = 0.0
        self._parts: list[Part] = []
        self._readers: dict[str, list[Part]] = defaultdict(list)
        self._taps: dict[str, list[Tap]] = defaultdict(list)
        self._mail: deque[tuple[str, Any]] = deque()
        self._ticks: list[tuple[float, int]] = []

    def add(self, part: Part) -> None:
        heapq.heappush(self._ticks, (self.now, len(self._parts)))
        self._parts.append(part)
        for topic in part.reads:
            self._readers[topic].append(part)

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
            for listener in self._taps[topic]:
                listener(value)
            for part in self._readers[topic]:
                part.receive(topic, value, self.now)
