"""The table in front of a robot, as `config/scenes/` describes it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from linkbot.body.wares import KINDS, ware_named
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import Point, SceneObject, hue_distance, name_objects
from linkbot.values.settings import Settings, read_named
from linkbot.values.words import split_words

EMPTY = "none"
_SPOT = re.compile(r"@\s*(-?\d*\.?\d+)\s*:\s*(-?\d*\.?\d+)")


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
    mass: float = 0.0  # kilograms; a thing with none is fixed to the table
    marker_size: float = 0.0  # the side of the ArUco marker on its top


class Row(Settings, frozen=True):
    """Objects start side by side, centred in front of the robot. Each place is a strip of the table."""

    most: int
    spacing: float
    depth: tuple[float, float]  # between these distances from the robot, an object may be set down


class Layout(Settings, frozen=True):
    table: Table
    places: dict[str, tuple[float, float]]
    place_tolerance: float
    thing: Thing
    default: tuple[str, ...]
    colours: dict[str, float]
    hue_tolerance: float = 180.0
    markers: dict[str, int] = {}  # noqa: RUF012 (msgspec copies it)
    row: Row | None = None  # without one, objects stand on the places themselves
    # How high the object on each place is, where they were measured one by one.
    heights: dict[str, float] = {}  # noqa: RUF012

    @property
    def names(self) -> tuple[str, ...]:
        """Every word that can name an object."""
        return (*self.markers, *self.colours)

    @property
    def takes_wares(self) -> bool:
        """Whether household objects can be laid and shown here. Commands for them are those for markers."""
        return bool(self.thing.mass and self.markers)

    def centre(self, place: str) -> Point:
        """The middle of an object that stands on this place."""
        return (*self.places[place], self.middle_height(place))

    def middle_height(self, place: str) -> float:
        """Half of `thing`'s height under the object's top, so that what presses the top finds it."""
        taller = self.heights.get(place, self.thing.height) - self.thing.height
        return self.table.height + self.thing.height / 2 + taller

    def place_at(self, position: Point) -> str:
        near = (
            name
            for name, spot in self.places.items()
            if (abs(spot[1] - position[1]) if self.row else math.dist(spot, position[:2]))
            <= self.place_tolerance
        )
        return next(near, "")

    def colour_of(self, hue: float) -> str:
        """The nearest colour's name; empty if none is near enough."""
        nearest = min(self.colours, key=lambda colour: hue_distance(hue, self.colours[colour]))
        return nearest if hue_distance(hue, self.colours[nearest]) <= self.hue_tolerance else ""

    def arrange(self, names: Sequence[str] | str = "") -> tuple[SceneObject, ...]:
        """The simulator's objects for `--scene red,green`. `red@0.18:0.12` stands at that x and y."""
        text = names if isinstance(names, str) else " ".join(names)
        wanted = split_words(_SPOT.sub(" ", text)) or self.default
        room = self.row.most if self.row else len(self.places)
        if len(wanted) > room:
            raise LinkbotError(f"The table has {room} places, and --scene names {len(wanted)} objects.")
        choices = [*self.names, EMPTY]
        wares = [name for name in wanted if self.takes_wares and ware_named(name)]
        if strangers := [name for name in wanted if name not in choices + wares]:
            more = f", or {', '.join(KINDS)} with any number, as in mug7" if self.takes_wares else ""
            raise LinkbotError(f"--scene has no '{strangers[0]}'; choose from {', '.join(choices)}{more}.")
        if twice := [name for name in (*self.markers, *wares) if wanted.count(name) > 1]:
            raise LinkbotError(f"--scene names the {twice[0]} twice, and there is only one; name it once.")
        spots = self._spots(len(wanted))
        for match in _SPOT.finditer(text):
            x, y = map(float, match.groups())
            before = split_words(_SPOT.sub(" ", text[: match.start()]))
            if not (before and self.table.near <= x <= self.table.far and abs(y) <= self.table.half_width):
                raise LinkbotError(f"--scene has {match[0]}; give a name and x:y on the table, in metres.")
            spots[len(before) - 1] = (x, y)
        return name_objects(
            self.laid(name, *spot) for name, spot in zip(wanted, spots, strict=False) if name != EMPTY
        )

    def laid(self, name: str, x: float, y: float) -> SceneObject:
        """What the simulator puts at this spot: one of `names`, or a household object such as `mug7`."""
        thing = self.standing(name, x, y)
        if ware := ware_named(name):
            return self.moved(replace(thing, size=(ware.radius, ware.height)), x, y)
        return thing

    def standing(self, name: str, x: float, y: float) -> SceneObject:
        """The object that one of `names` stands for, at this spot of the table."""
        place = self.place_at((x, y, self.table.height))
        position = (float(x), float(y), self.middle_height(place))
        colour = name if name in self.colours else ""
        return SceneObject(name, colour, self.colours.get(name, 0.0), position, place)

    def moved(self, thing: SceneObject, x: float, y: float) -> SceneObject:
        there = self.standing(thing.name, x, y)
        z = self.table.height + thing.size[1] / 2 if thing.size else there.position[2]
        return replace(thing, position=(*there.position[:2], z), place=there.place)

    def _spots(self, count: int) -> list[tuple[float, float]]:
        spots = list(self.places.values())
        if self.row is None:
            return spots
        return [(spots[0][0], ((count - 1) / 2 - rank) * self.row.spacing) for rank in range(count)]


@cache
def load_layout(name: str) -> Layout:
    return read_named("scenes", name, Layout)
