"""Where the hand should go for its object: where the camera sees it, corrected by what the hand has felt."""

import math
from dataclasses import replace

import numpy as np

from linkbot.body.layout import Layout
from linkbot.body.skills.stages import Stage
from linkbot.cores.feedback.sight import MOVED, Sight, paired, updated
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.values.situation import Situation

# In metres.
_NEAR = 0.15  # from the hand; what changes further off does not matter yet
_ELSEWHERE = 0.012  # a hand that misses nudges an object less far than this
_FURTHEST = 0.045  # from where it was seen; further off, the hand might be feeling its neighbour
_GROPING = (0.028, -0.028)  # sideways, where neither sight nor touch tells why the hand was empty


class Aim:
    def __init__(self, sight: Sight, layout: Layout, target: str) -> None:
        self._sight, self._layout, self._target = sight, layout, target
        self._seen: SceneObject | None = None  # while the hand aims elsewhere than this
        self._groping = iter(_GROPING)
        self._felt: list[SceneObject] = []  # in the way, though the camera does not see it

    def by_sight(self, stage: Stage) -> Situation | None:
        """The situation to plan anew from, if the camera sees things elsewhere than this stage expects."""
        if self._seen and stage.kind != "set":
            return None
        now = updated(stage.before, self._sight.trusted)
        hand = stage.spot[:2]
        old = {thing.name: thing.position for thing in stage.before.objects}
        for thing in now.objects:
            matters = thing.name == stage.thing.name or math.dist(thing.position[:2], hand) < _NEAR
            if matters and math.dist(thing.position, old.get(thing.name, (math.inf,) * 3)) > MOVED:
                return now
        return None

    def by_touch(self, stage: Stage, shift: Floats) -> Situation | None:
        """The situation with the stage's object shifted, unless that is too far from where it was seen."""
        self._seen = self._seen or stage.thing
        spot = stage.thing.position + shift
        return (
            _with(stage.before, stage.thing, spot)
            if math.dist(spot, self._seen.position) <= _FURTHEST
            else None
        )

    def avoid(self, spot: Floats) -> None:
        self._felt.append(self._layout.standing(f"thing_{len(self._felt)}", spot[0], spot[1]))

    def afresh(self, at_rest: Situation, missed: Stage | None, sideways: Floats) -> Situation:
        """The table as the camera sees it from rest. An object that has not moved is groped for."""
        seen = self._sight.latest.objects
        last, self._seen = self._seen or (missed and missed.thing), None
        named = paired([*at_rest.objects, *at_rest.held.values()], seen)
        others = [
            thing for thing in seen if not any(thing.position == known.position for known in named.values())
        ]
        others = [
            replace(thing, name=f"{thing.name}_new") if thing.name in named else thing for thing in others
        ]
        now = replace(at_rest, objects=(*named.values(), *others, *self._felt))
        thing = named.get(last.name) if last and missed and missed.kind == "take" else None
        if last and thing and math.dist(thing.position, last.position) < _ELSEWHERE:
            self._seen = thing
            return _with(now, thing, thing.position + sideways * next(self._groping, 0))
        return now


def _with(situation: Situation, thing: SceneObject, spot: Floats) -> Situation:
    there = replace(thing, position=tuple(np.asarray(spot).tolist()))
    return replace(
        situation, objects=tuple(there if each.name == thing.name else each for each in situation.objects)
    )
