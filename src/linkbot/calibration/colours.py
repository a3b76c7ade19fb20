"""Measures the hue of each colour, in the room's light and through the robot's camera."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from linkbot.body.bells import OTHER_COLOUR
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.calibration.remote import Remote
from linkbot.calibration.user import MeasurementError, User, until_sound
from linkbot.values.scene import SceneObject, hue_distance
from linkbot.vision.watcher import Watcher

OTHER = "other"
_LARGEST_SHIFT = 50  # degrees of hue by which a paint, a lamp and a camera together change a colour
_SAME = 8
_CROWDING = 16


def measure_colours(
    remote: Remote, user: User, robot: Robot, layout: Layout, wanted: Sequence[str]
) -> Layout:
    """The `wanted` colours that the user does not show keep their usual hues."""
    noun, hues = layout.thing.noun, dict[str, float]()

    def name_them() -> dict[str, float]:
        named = dict(hues)
        things = placed_things(remote, robot, layout)
        if not things:
            raise MeasurementError(
                f"The camera sees no coloured {noun} on a place. Use even light, and a plain, pale table."
            )
        for rank, thing in enumerate(things, 1):
            if any(hue_distance(thing.hue, hue) <= _SAME for hue in named.values()):
                continue
            guess = min(wanted, key=lambda name: hue_distance(thing.hue, layout.colours[name]))
            likely = hue_distance(thing.hue, layout.colours[guess]) <= OTHER_COLOUR
            where = (
                f"in position {rank} from the robot's left" if layout.row else f"on the robot's {thing.place}"
            )
            name = user.choose(
                f"What colour is the {noun} {where}?", [*wanted, OTHER], guess if likely else OTHER
            )
            if name != OTHER:
                named[name] = round(thing.hue, 1)
                _check(name, named, layout, wanted)
        return named

    while True:
        hues = until_sound(user, name_them)
        missing = [name for name in wanted if name not in hues]
        if not missing or not user.agrees(f"Will you also use a {' or '.join(missing)} {noun}?", False):
            return with_hues(layout, hues, wanted)
        user.wait(f"Stand it where one of the other {noun}s stands, and take your hand away.")


def with_hues(layout: Layout, hues: Mapping[str, float], wanted: Sequence[str]) -> Layout:
    """A colour that nobody showed gives way where it would take the name of one that was measured."""
    kept = {
        name: hue
        for name, hue in layout.colours.items()
        if name in wanted or all(hue_distance(hue, measured) >= _CROWDING for measured in hues.values())
    }
    return replace(layout, colours=kept | dict(hues))


def placed_things(remote: Remote, robot: Robot, layout: Layout) -> list[SceneObject]:
    """What vision finds on the places now, whatever its hue."""
    watcher = Watcher(lambda topic, value: None, robot, replace(layout, hue_tolerance=180, markers={}))
    things = [thing for thing in watcher.look(*remote.look()) if thing.place]
    if any(not thing.colour for thing in things):
        raise MeasurementError(
            f"A {layout.thing.noun} is too bright for its colour to be told; dim the light."
        )
    return things


def _check(name: str, hues: Mapping[str, float], layout: Layout, wanted: Sequence[str]) -> None:
    if hue_distance(hues[name], layout.colours[name]) > _LARGEST_SHIFT:
        looks = replace(layout, hue_tolerance=180).colour_of(hues[name])
        raise MeasurementError(
            f"To the camera that one looks {looks}, and not {name}. Left and right are the robot's own."
        )
    for other in wanted:
        if other != name and hue_distance(hues[name], hues.get(other, layout.colours[other])) < OTHER_COLOUR:
            raise MeasurementError(f"The camera cannot tell that {name} from {other}; use a whiter light.")
