"""Watches a robot through its backend. It only reads, so nothing moves or wakes."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from linkbot.backends.backend import Backend, Reading
from linkbot.backends.bridge import Bridge
from linkbot.backends.follower import PERIOD, STALE
from linkbot.stack import parts
from linkbot.stack.doctor import Finding
from linkbot.stack.setup import Setup

_SHORTEST, _LONGEST = 1.0, 4.0  # seconds of watching
_SLOW = 10  # readings a second


class Watch:
    """Takes the place of the topics."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.last: dict[str, Any] = {}

    def clock(self) -> float:
        return float(self.last.get("clock", 0.0)) if self._setup.kind.sim_time else time.time()

    def examine(self, node: Any, wait: Callable[[float], None]) -> Iterator[Finding]:
        """`wait` lets `node` take messages for so many seconds."""
        setup = replace(self._setup, send=self.last.__setitem__, clock=self.clock, node=node)
        with contextlib.closing(cast(Bridge, parts.bridge(setup)[0]).backend) as backend:
            streams = [topic for topic in ("image", "audio") if topic in (*backend.writes, *setup.kind.remap)]
            readings, began = [], time.monotonic()
            while (elapsed := time.monotonic() - began) < _SHORTEST or (
                elapsed < _LONGEST and not all(topic in self.last for topic in streams)
            ):
                wait(PERIOD)
                readings.append(backend.read(self.clock()))
            findings = [
                self._joints(readings, elapsed),
                *self._state(backend, readings[-1]),
                *(self._stream(topic, backend) for topic in streams),
            ]
        yield from findings

    def _joints(self, readings: list[Reading], seconds: float) -> Finding:
        options, last = self._setup.options, readings[-1]
        rate = (len({reading.stamp for reading in readings}) - 1) / seconds
        if not (rate and self.clock() - last.stamp <= STALE and np.isfinite(last.pose).all()):
            text = "It connects, but reports no joints; check the link, and that no simulator is paused."
            return Finding("robot", text, "fault")
        text = (
            f"{options.backend} reads {len(last.pose)} joints of {options.robot}, {rate:.0f} times a second"
        )
        if rate < _SLOW:
            return Finding(
                "robot", f"{text}, so motions may break off; use a cable, or a faster computer.", "warning"
            )
        return Finding("robot", f"{text}.")

    def _state(self, backend: Backend, reading: Reading) -> Iterator[Finding]:
        if objection := reading.halt or reading.tired:
            yield Finding("state", f'It will not move: "{objection}"', "fault")
        elif self._setup.kind.real:
            yield Finding("state", f'It waits for "resume": "{backend.greeting}"')

    def _stream(self, topic: str, backend: Backend) -> Finding:
        if topic == "audio" and topic in self.last:
            return Finding("microphones", "Audio arrives from the robot.")
        if topic == "audio":
            text = backend.notice(self.clock()) or "No audio arrives; give this computer's --microphone."
            return Finding("microphones", text, "warning")
        if topic in self.last:
            height, width, _ = self.last[topic].rgb.shape
            return Finding("camera", f"Pictures arrive, {width} x {height}.")
        source = self._setup.kind.remap.get(topic, "the robot")
        return Finding("camera", f"No picture arrives from {source}; check that its camera is on.", "fault")
