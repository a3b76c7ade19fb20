"""A simulated user of a gamepad, for tests and benchmarks of stick control."""

from collections import deque
from collections.abc import Callable

import numpy as np

from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.part import Part, Send
from linkbot.values.stick import PERIOD, StickReading, axis_names

AXES, BUTTON = 6, 9
Gesture = Callable[[float, np.random.Generator], Floats]  # lasts about so many seconds; a row each PERIOD


def push(axis: int, shake: float = 0.0) -> Gesture:
    """Out and back along one axis, or shaking at about `shake` Hz. No two are alike."""

    def gesture(seconds: float, random: np.random.Generator) -> Floats:
        times = np.arange(0, seconds * random.uniform(0.9, 1.1), PERIOD)
        swell = np.sin(np.pi * (times / times[-1]) ** random.uniform(0.9, 1.1)).clip(0) ** 1.5
        phases = 2 * np.pi * (shake * random.uniform(0.85, 1.15) * times + random.random() * bool(shake))
        axes = random.normal(0, 0.01, (len(times), AXES))
        stroke = 0.5 * random.uniform(0.8, 1.2) * swell * np.cos(phases)
        axes[:, axis] += stroke
        axes[:, axis ^ 1] += random.normal(0, 0.1) * stroke  # a thumb never moves straight
        return axes

    return gesture


def made_take(name: str, motion: Motion, gesture: Gesture, random: np.random.Generator) -> Episode:
    """One repetition of a lesson, with the user a reaction time behind the robot."""
    times = np.arange(0, motion.duration + 2, PERIOD)
    axes, stroke = np.zeros((len(times), AXES)), gesture(motion.duration, random)
    start = round((0.75 + random.uniform(0.15, 0.35)) / PERIOD)
    axes[start : start + len(stroke)] = stroke[: len(axes) - start]
    both = Motion((*axis_names(AXES), *motion.joints), times, np.hstack([axes, motion.at(times - 0.75)]))
    return Episode(f"{name}-{random.integers(1 << 30)}.csv", tuple(name.split()), both)


class Gamepad(Part):
    """Plays what is in `queue`, and then stays at `axes`."""

    period = PERIOD

    def __init__(self, send: Send) -> None:
        super().__init__(send)
        self.axes, self.held, self.plugged = np.zeros(AXES), False, True
        self.queue: deque[Floats] = deque()

    def tick(self, now: float) -> None:
        if self.plugged:
            axes = self.queue.popleft() if self.queue else self.axes.copy()
            self.send("joy", StickReading(now, axes, (0,) * BUTTON + (int(self.held),)))
