"""What the robot sees."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

Point = tuple[float, float, float]

# The paper scales every input to this size.
FEATURE_SIZE = 0.8


@dataclass(frozen=True)
class SceneObject:
    name: str  # unique in its scene
    colour: str
    hue: float  # degrees
    position: Point  # metres in the robot's frame: x forward, y to its left, z up
    place: str = ""  # the named place that it stands on, if any


@dataclass(frozen=True)
class Scene:
    stamp: float  # when its image was taken
    objects: tuple[SceneObject, ...]  # from the robot's left to its right

    def hues(self) -> dict[str, float]:
        return {thing.place: thing.hue for thing in self.objects if thing.place}


def hue_features(hues: Mapping[str, float | None]) -> dict[str, float]:
    """The sine and cosine of the hue at each place, as an MTRNN sees it; zeros for an empty place."""
    return {
        f"{place}_{wave.__name__}": 0.0 if hue is None else FEATURE_SIZE * wave(math.radians(hue))
        for place, hue in hues.items()
        for wave in (math.sin, math.cos)
    }


def hue_distance(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)
