"""Where the objects stand by the latest images that can be trusted, while the head and the arms move."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.cores.feedback.trace import Trace
from linkbot.values.scene import Scene, SceneObject, kind_of
from linkbot.values.situation import Situation

MOVED = 0.005  # metres; more than vision errs by, and less than a grasp forgives
_LATENCY = 0.1  # seconds by which an image may be older than its stamp


class Sight:
    def __init__(self, kinematics: Kinematics, measured: Trace) -> None:
        self._kinematics, self._measured = kinematics, measured
        self.latest = Scene(-math.inf, ())
        self.trusted: tuple[SceneObject, ...] = ()

    def see(self, scene: Scene, moving: bool) -> None:
        """While the robot is `moving`, a change counts only if the camera's own motion cannot explain it."""
        known = paired(scene.objects, self.trusted) if moving else {}
        self.trusted = tuple(
            self._surer(thing, known.get(thing.name), scene.stamp) for thing in scene.objects
        )
        self.latest = scene

    def _surer(self, seen: SceneObject, known: SceneObject | None, stamp: float) -> SceneObject:
        if known is None or not (known.place and seen.place):
            return seen
        remembered = any(seen.position == thing.position for thing in self.latest.objects)
        if remembered or math.dist(seen.position, known.position) <= MOVED + self._blur(seen, stamp):
            return known
        return seen

    def _blur(self, thing: SceneObject, stamp: float) -> float:
        """Metres by which it seems to move within the camera's latency."""
        views = (self._kinematics.camera(self._measured.at(time)) for time in (stamp - _LATENCY, stamp))
        then, now = ((thing.position - origin) @ axes for origin, axes in views)
        return float(np.linalg.norm(now - then))


def paired(things: Sequence[SceneObject], others: Sequence[SceneObject]) -> dict[str, SceneObject]:
    """Which of the others each thing is, under the thing's name: "red_left" changes as its object moves."""
    alike = [
        (thing, other) for thing in things for other in others if kind_of(thing.name) == kind_of(other.name)
    ]
    pairs: dict[str, SceneObject] = {}
    taken = set()
    for thing, other in sorted(alike, key=lambda pair: math.dist(pair[0].position, pair[1].position)):
        if thing.name not in pairs and other.name not in taken:
            pairs[thing.name] = replace(other, name=thing.name)
            taken.add(other.name)
    return pairs


def updated(expected: Situation, seen: Sequence[SceneObject]) -> Situation:
    """The situation with its objects where they were seen, and with any new ones. None is forgotten."""
    known = (*expected.objects, *expected.held.values())
    found, old = paired(known, seen), paired(seen, known)
    kept = [now if (now := found.get(thing.name)) and now.place else thing for thing in expected.objects]
    new = [
        replace(thing, name=f"{thing.name}_new") for thing in seen if thing.name not in old and thing.place
    ]
    return replace(expected, objects=(*kept, *new))
