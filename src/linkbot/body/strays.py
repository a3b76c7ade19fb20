"""Fixed things that stand a little off their place, where only a practised motion reaches them."""

import math
from dataclasses import replace

from linkbot.body.layout import Layout
from linkbot.values.scene import SceneObject

FARTHEST = 0.07  # metres from its place


def claim_places(layout: Layout, objects: tuple[SceneObject, ...]) -> tuple[SceneObject, ...]:
    """The same objects, where the one nearest to each empty place counts as standing on it."""
    things = list(objects)
    for place, spot in layout.places.items():
        strays = [thing for thing in things if thing.colour and not thing.place and not thing.clutter]
        if layout.thing.mass or not strays or any(thing.place == place for thing in things):
            continue
        nearest = min(strays, key=lambda thing: math.dist(thing.position[:2], spot))
        if math.dist(nearest.position[:2], spot) <= FARTHEST:
            things[things.index(nearest)] = replace(nearest, place=place)
    return tuple(things)
