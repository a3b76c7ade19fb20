"""Keeps the objects that the camera cannot see at present: behind an arm, in a hand, or out of view."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.body.layout import Layout
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

# With more than this share of it hidden, an object is remembered rather than measured.
HIDDEN = 0.1
_SAME_SPOT = 1.5  # in the objects' radii


class Memory:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._known: list[SceneObject] = []
        self.carried: dict[str, SceneObject] = {}

    def follow_hand(self, side: str, centre: Floats, holds: bool) -> None:
        """An object leaves the table with the hand that closes on it, and stays where the hand opens."""
        low = centre[2] < self._layout.table.height + 1.5 * self._layout.thing.height
        if holds and low and side not in self.carried:
            reach = self._layout.thing.radius
            if taken := [thing for thing in self._known if math.dist(thing.position[:2], centre[:2]) < reach]:
                self._known.remove(taken[0])
                self.carried[side] = taken[0]
        if (thing := self.carried.pop(side, None)) and holds:
            self.carried[side] = replace(thing, position=tuple(centre.tolist()), place="")
        elif thing and low:
            self._known.append(self._layout.moved(thing, centre[0], centre[1]))

    def update(self, seen: Sequence[SceneObject], view: View) -> list[SceneObject]:
        """What is on the table or in a hand. An object that should show in this view and does not is gone."""
        hidden = [old for old in self._known if self._hidden(old, view)]
        fresh = []
        for thing in seen:
            if any(self._meet(thing, held) for held in self.carried.values()):
                continue
            if thing.name in self._layout.markers:
                # A marker is read whole or not at all, and there is only one of each.
                hidden = [old for old in hidden if old.name != thing.name and not self._meet(thing, old)]
            elif any(self._meet(thing, old) for old in hidden):
                continue
            elif self._layout.thing.mass and not any(self._meet(thing, old) for old in self._known):
                hidden = _without_nearest_namesake(hidden, thing)  # it was pushed out from under the hand
            fresh.append(thing)
        self._known = hidden + fresh
        marked = {thing.name for thing in fresh} & set(self._layout.markers)
        self.carried = {side: thing for side, thing in self.carried.items() if thing.name not in marked}
        return [*self._known, *self.carried.values()]

    def _hidden(self, thing: SceneObject, view: View) -> bool:
        shape, middle = self._layout.thing, np.array(thing.position)
        if thing.name in self._layout.markers:  # a fingertip over one corner is enough
            return view.hidden_share(middle + np.array([0, 0, shape.height / 2]), shape.radius) > 0
        return view.hidden_share(middle, thing.size[0] if thing.size else shape.radius) > HIDDEN

    def _meet(self, first: SceneObject, second: SceneObject) -> bool:
        return math.dist(first.position, second.position) <= _SAME_SPOT * self._layout.thing.radius


def _without_nearest_namesake(things: list[SceneObject], thing: SceneObject) -> list[SceneObject]:
    namesakes = [old for old in things if old.name == thing.name]
    nearest = min(namesakes, key=lambda old: math.dist(old.position, thing.position), default=None)
    return [old for old in things if old is not nearest]
