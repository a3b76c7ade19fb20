"""Where the hand should go: where the camera sees things, corrected by what the hand has felt."""

import math
from dataclasses import replace

import numpy as np

from linkbot.body.layout import Layout
from linkbot.body.skills.stages import Stage
from linkbot.cores.feedback.sight import MOVED, Sight, renamed
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.values.situation import Situation

_STALE = 1.0  # seconds after which a scene may no longer show what the hand has moved
# In metres.
_NEAR = 0.15  # from the hand; what changes further off does not matter yet
_ELSEWHERE = 0.012  # a hand that misses nudges an object less far than this
_FURTHEST = 0.045  # from where it was seen; further off, the hand might be feeling its neighbour
_GROPING = (0.028, -0.028)  # sideways, where neither sight nor touch tells why the hand was empty


class Aim:
    def __init__(self, sight: Sight, layout: Layout) -> None:
        self._sight, self._layout = sight, layout
        self._seen: SceneObject | None = None  # while the hand aims elsewhere than this
        self._groping = iter(_GROPING)
        self._felt: list[SceneObject] = []  # in the way, though the camera does not see it

    def by_sight(self, stage: Stage) -> Situation | None:
        """The situation to plan anew from, if the camera sees things elsewhere than this stage expects."""
        if self._seen or self._sight.age > _STALE:
            return None
        before = stage.before
        expected = {thing.name: thing for thing in before.objects}
        seen = renamed(self._sight.trusted, [*before.objects, *before.held.values()])
        held = {thing.name for thing in before.held.values()}
        # An object that is missing from an image taken in motion is not gone for that.
        now = expected | {thing.name: thing for thing in seen if thing.place and thing.name not in held}
        for name, thing in now.items():
            matters = name == stage.thing.name or math.dist(thing.position[:2], stage.spot[:2]) < _NEAR
            if matters and (
                name not in expected or math.dist(thing.position, expected[name].position) > MOVED
            ):
                return replace(before, objects=tuple(now.values()))
        return None

    def by_touch(self, stage: Stage, shift: Floats) -> Situation | None:
        """The situation with the stage's object shifted, unless that is too far from where it was seen."""
        self._seen = self._seen or stage.thing
        if math.dist(stage.thing.position + shift, self._seen.position) > _FURTHEST:
            return None
        return _shifted(stage.before, stage.thing, shift)

    def trust_sight(self) -> None:
        self._seen = None

    def afresh(self, known: Situation, missed: Stage | None, sideways: Floats) -> Situation:
        """The table as seen from rest. What was missed though it has not moved is groped for."""
        if missed and missed.kind == "set":
            self._felt.append(self._layout.standing(f"thing_felt{len(self._felt)}", *missed.spot[:2]))
        seen = renamed(self._sight.latest.objects, [*known.objects, *known.held.values()])
        now, last, self._seen = replace(known, objects=(*seen, *self._felt)), self._seen, None
        if missed and missed.kind == "take":
            last = last or missed.thing
            for thing in seen:
                if thing.name == last.name and math.dist(thing.position, last.position) < _ELSEWHERE:
                    self._seen = thing
                    return _shifted(now, thing, sideways * next(self._groping, 0))
        return now


def _shifted(situation: Situation, thing: SceneObject, shift: Floats) -> Situation:
    there = replace(thing, position=tuple(np.add(thing.position, shift).tolist()))
    return replace(
        situation, objects=(there, *(each for each in situation.objects if each.name != thing.name))
    )
