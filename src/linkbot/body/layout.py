"""The table in front of a robot, as `config/scenes/` describes it."""

import math
from collections.abc import Sequence
from functools import cache

from linkbot.values.errors import LinkbotError
from linkbot.values.scene import Point, SceneObject, hue_distance, name_objects
from linkbot.values.settings import Settings, read_named
from linkbot.values.words import split_words

EMPTY = "none"


class Table(Settings, frozen=True):
    height: float
    near: float
    far: float
    half_width: float


class Thing(Settings, frozen=True):
    """What stands on the table."""

    noun: str
    radius: float
    height: float
    colour_height: float


class Layout(Settings, frozen=True):
    table: Table
    places: dict[str, tuple[float, float]]
    place_tolerance: float
    thing: Thing
    default: tuple[str, ...]
    colours: dict[str, float]

    def centre(self, place: str) -> Point:
        """The middle of an object that stands on this place."""
        return (*self.places[place], self.table.height + self.thing.height / 2)

    def place_at(self, position: Point) -> str:
        near = (
            name
            for name, spot in self.places.items()
            if math.dist(spot, position[:2]) <= self.place_tolerance
        )
        return next(near, "")

    def colour_of(self, hue: float) -> str:
        return min(self.colours, key=lambda colour: hue_distance(hue, self.colours[colour]))

    def arrange(self, names: Sequence[str] | str = "") -> tuple[SceneObject, ...]:
        """The simulator's objects for `--scene red,green`."""
        wanted = split_words(names if isinstance(names, str) else " ".join(names)) or self.default
        if len(wanted) > len(self.places):
            raise LinkbotError(
                f"The table has {len(self.places)} places, and --scene names {len(wanted)} objects."
            )
        choices = [*self.colours, EMPTY]
        if strangers := [name for name in wanted if name not in choices]:
            raise LinkbotError(f"--scene has no '{strangers[0]}'; choose from {', '.join(choices)}.")
        return name_objects(
            SceneObject(colour, colour, self.colours[colour], self.centre(place), place)
            for colour, place in zip(wanted, self.places, strict=False)
            if colour != EMPTY
        )


@cache
def load_layout(name: str) -> Layout:
    return read_named("scenes", name, Layout)
