"""Where the objects stand by the latest images that can be trusted, while the head and the arms move."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.cores.feedback.trace import Trace
from linkbot.values.scene import Scene, SceneObject, kind_of

MOVED = 0.005  # metres; more than vision errs by, and less than a grasp forgives
_LATENCY = 0.1  # seconds by which an image may be older than its stamp


class Sight:
    def __init__(self, kinematics: Kinematics, measured: Trace) -> None:
        self._kinematics, self._measured = kinematics, measured
        self.latest = Scene(0, ())
        self.trusted: tuple[SceneObject, ...] = ()
        self._seen_at = -math.inf

    @property
    def age(self) -> float:
        """Seconds since the last scene arrived."""
        return self._measured.stamp - self._seen_at

    def see(self, scene: Scene, moving: bool) -> None:
        """While the robot is `moving`, a change counts only if the camera's own motion cannot explain it."""
        known = {thing.name: thing for thing in renamed(self.trusted, scene.objects)} if moving else {}
        self.trusted = tuple(
            self._surer(thing, known.get(thing.name), scene.stamp) for thing in scene.objects
        )
        self.latest, self._seen_at = scene, self._measured.stamp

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


def renamed(things: Sequence[SceneObject], known: Sequence[SceneObject]) -> list[SceneObject]:
    """Each thing under the name of the nearest known one of its kind: "red_left" changes as things move."""
    alike = [
        (math.dist(thing.position, old.position), rank, old.name)
        for rank, thing in enumerate(things)
        for old in known
        if kind_of(thing.name) == kind_of(old.name)
    ]
    names: dict[int, str] = {}
    for _, rank, name in sorted(alike):
        if rank not in names and name not in names.values():
            names[rank] = name
    taken = {old.name for old in known}
    return [
        replace(thing, name=names.get(rank, f"{thing.name}_{rank}" if thing.name in taken else thing.name))
        for rank, thing in enumerate(things)
    ]
