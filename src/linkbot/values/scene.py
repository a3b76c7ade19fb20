"""What the robot sees."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

Point = tuple[float, float, float]

# The paper scales every input to this size.
FEATURE_SIZE = 0.8


@dataclass(frozen=True)
class SceneObject:
    name: str  # unique in its scene
    colour: str  # empty for an object that is told by its marker
    hue: float  # degrees
    position: Point  # metres in the robot's frame: x forward, y to its left, z up
    place: str = ""  # the named place that it stands on, if any
    size: tuple[float, float] | None = None  # the radius and height of a thing that is not the layout's own
    clutter: bool = False  # too large or too small to be one of the table's things


@dataclass(frozen=True)
class Scene:
    stamp: float  # when its image was taken
    objects: tuple[SceneObject, ...]  # from the robot's left to its right

    def hues(self) -> dict[str, float]:
        return {thing.place: thing.hue for thing in self.objects if thing.place and thing.colour}


def name_objects(things: Iterable[SceneObject]) -> tuple[SceneObject, ...]:
    """Sort from left to right, and tell namesakes apart by place, or else by rank: red_left, red_2."""
    row = sorted(things, key=lambda thing: -thing.position[1])
    # Beside `mug_my`, a plain `mug` would name both.
    names = Counter(name for thing in row for name in {thing.name, kind_of(thing.name)})
    placed = Counter((thing.name, thing.place) for thing in row if thing.place)
    return tuple(
        replace(thing, name=f"{thing.name}_{thing.place if placed[thing.name, thing.place] == 1 else rank}")
        if names[thing.name] > 1
        else thing
        for rank, thing in enumerate(row, 1)
    )


def kind_of(name: str) -> str:
    """An object's name without what tells it from its namesakes."""
    return name.partition("_")[0]


def hue_features(hues: Mapping[str, float | None]) -> dict[str, float]:
    """The sine and cosine of the hue at each place, as an MTRNN sees it; zeros for an empty place."""
    return {
        f"{place}_{wave.__name__}": 0.0 if hue is None else FEATURE_SIZE * wave(math.radians(hue))
        for place, hue in hues.items()
        for wave in (math.sin, math.cos)
    }


def hue_distance(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)
