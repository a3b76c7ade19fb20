"""The training loop: it reports progress, stops by itself, and keeps its best network on Ctrl-C."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from linkbot.motion import protocols
from linkbot.motion.cataloguing import misses, squared_error, with_scene_free
from linkbot.motion.lessons import Course, Lesson
from linkbot.motion.model import MotionModel
from linkbot.values.episode import Floats
from linkbot.values.words import Words

# Updates done, updates planned, and the best RMSE so far in radians.
Progress = Callable[[int, int, float], None]

_CHECK_EVERY = 100  # updates
_PROBES = 48  # lessons on which the best network is chosen
_ROUNDS = 3


@dataclass(frozen=True)
class Training:
    model: MotionModel
    updates: int
    rmse: float  # radians, on the lessons
    interrupted: bool
    notes: list[str]


class _Best:
    def __init__(self, model: MotionModel, lessons: list[Lesson], random: np.random.Generator) -> None:
        self._model, self._probes = model, [lessons[i] for i in random.permutation(len(lessons))[:_PROBES]]
        self._kept = math.inf, model.network.weights.copy()

    @property
    def rmse(self) -> float:
        return math.sqrt(self._kept[0])

    def consider(self, handicap: float = 1) -> None:
        error = squared_error(self._model, self._probes)
        if error < handicap * self._kept[0]:
            self._kept = error, self._model.network.weights.copy()

    def restore(self) -> None:
        self._model.network.weights[:] = self._kept[1]


def practise(
    model: MotionModel, course: Course, shares: Floats, random: np.random.Generator, progress: Progress | None
) -> Training:
    """Train `model` in place, each lesson in proportion to its share.

    While sentences are missed and more training helps, they get another, longer round.
    """
    is_paper, lessons = model.settings.protocol == "paper", course.lessons
    protocol = protocols.paper if is_paper else protocols.tuned
    sound = [lesson for lesson in lessons if lesson.words not in course.faults]
    best, done, interrupted = _Best(model, sound or lessons, random), 0, False
    missed: dict[Words, str] = {}
    with threadpool_limits(1):  # at these sizes a second thread only adds waiting
        try:
            for round_ in range(1 if is_paper or not model.settings.persist else _ROUNDS):
                updates, before = (model.settings.updates or 0) * (round_ + 1), best.rmse
                planned = done + updates
                for _ in protocol(model, lessons, shares, updates, random):
                    done += 1
                    if done % _CHECK_EVERY == 0:
                        best.consider()
                    if progress:
                        progress(done, planned, best.rmse)
                # The last network has had the least noise in its updates, so it wins a near tie.
                best.consider(handicap=1.5)
                best.restore()
                missed = misses(model, sound)
                if not missed or best.rmse > 0.8 * before:
                    break
                shares = shares * [2 if lesson.words in missed else 1 for lesson in lessons]
        except KeyboardInterrupt:
            interrupted = True
            best.consider()
            best.restore()
            missed = misses(model, sound)
        model = replace(with_scene_free(model), unlearned=missed | course.faults)
    return Training(model, done, best.rmse, interrupted, course.notes)
