"""The moves of a hand with a gripper: take an object, set it down, slide it, push it."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from linkbot.body.skills.gestures import DOWN
from linkbot.body.skills.obstacles import size_of
from linkbot.body.skills.route import UP, Route
from linkbot.body.skills.solver import Aim
from linkbot.body.skills.stages import Kind
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.scene import Point, SceneObject

_GRIPPING_SECONDS = 0.5
_DROP = 0.001  # metres over the table at which an object is let go
_LOWEST_GRIP = 0.017  # metres over the table; the guard keeps the fingertips from going lower
_PUSH = 0.05  # metres
_RUN_UP = 0.015  # metres behind an object at which a pushing hand comes down
# Radians inwards from straight ahead.
_PUSH_BEARINGS = (0.0, 0.35, -0.35, 0.7, -0.7)
_GRIP_BEARINGS = (None, 0.0, 0.7, 1.4, -0.5)  # None leaves it to the arm
# In the objects' radii: from the middle of an object to the next, with room for an open hand between,
_HAND_ROOM = 3.9
_TIGHT_ROOM = 3.1  # for a hand that is turned to fit or is closed,
_PASSING_ROOM = 2.4  # and for the object alone to pass.
_SPOT_GRID = 0.02  # metres
_PLACE_MARGIN = 0.02  # metres by which a spot stays inside its place
_MOST_SPOTS = 8


def take(route: Route, side: str, thing: SceneObject) -> None:
    """Close the hand on an object and lift it."""
    way_up = close_on(route, side, thing)
    route.trace([route.shaped(pose, side, route.shop.robot.grippers[side].squeeze) for pose in way_up], "")


def close_on(route: Route, side: str, thing: SceneObject) -> list[Floats]:
    """Returns the way back up."""
    gripper = route.shop.robot.grippers[side]
    way_up = _come_down(route, "take", side, thing, _level(route, thing, thing.position))
    route.go([route.shaped(route.pose, side, gripper.squeeze)], _GRIPPING_SECONDS, thing.name)
    route.held[side] = route.objects.pop(thing.name)
    route.full.add(side)
    return way_up


def set_down(route: Route, side: str, spots: Sequence[Floats], otherwise: str) -> None:
    """Leave what the hand holds on the first of these spots that it can reach."""

    def set_on(spot: Floats) -> None:
        thing = route.held[side]
        let_go(route, side, _come_down(route, "set", side, thing, _level(route, thing, spot) + UP * _DROP))

    route.first(spots[:_MOST_SPOTS], set_on, otherwise)


def let_go(route: Route, side: str, way_up: Sequence[Floats] = ()) -> None:
    """Open the hand around an object that stands on the table, and lift the hand off it."""
    gripper = route.shop.robot.grippers[side]
    spot = route.shop.kinematics.on_hand(route.pose, side, gripper.centre)
    thing = route.held.pop(side)
    route.full.remove(side)
    route.moved(thing, spot)
    route.go([route.shaped(route.pose, side, None)], _GRIPPING_SECONDS, thing.name)
    way_up = way_up or route.line(side, gripper.centre, [_above(route, spot)], _aims(route, side))
    rise = route.height(way_up[-1], side) - route.height(route.pose, side)
    route.trace([route.shaped(pose, side, None) for pose in way_up], thing.name, rise)


def slide(route: Route, side: str, thing: SceneObject, spots: Sequence[Floats], otherwise: str) -> None:
    """Move an object along the table with the fingers around it, and round whatever stands between."""
    gripper = route.shop.robot.grippers[side]
    close_on(route, side, thing)

    def slide_through(way: list[Floats]) -> None:
        route.trace(route.line(side, gripper.centre, way, _aims(route, side)), "")
        let_go(route, side)

    start = _level(route, thing, thing.position)
    ways = (way for spot in spots for way in _ways(route, start, _level(route, thing, spot)))
    route.first(itertools.islice(ways, _MOST_SPOTS), slide_through, otherwise)


def push_away(route: Route, side: str, thing: SceneObject) -> None:
    """Push an object away from the robot with the backs of the fingers."""
    gripper, layout = route.shop.robot.grippers[side], route.shop.layout
    start, radius = _level(route, thing, thing.position), size_of(thing, layout)[0]

    def push_along(bearing: float) -> None:
        aims = _aims(route, side, bearing)
        forward = np.array(aims[-1].towards)
        end = start + forward * _PUSH
        if end[0] > layout.table.far - 2 * radius or abs(end[1]) > layout.table.half_width - 2 * radius:
            raise RefusalError("It would fall off the table.")
        if _room(route, np.array([start + forward * _PUSH / 2, end]), thing.name).min() < _PASSING_ROOM:
            raise RefusalError("Something is in the way.")
        if not _can_take_back(route, side, end):
            raise RefusalError("I could not reach it again from there.")
        behind = start - forward * (radius + _RUN_UP)
        route.travel(route.solve(side, gripper.pusher, _above(route, behind), aims))
        route.descend("push", side, thing, route.line(side, gripper.pusher, [behind], aims))
        route.trace(route.line(side, gripper.pusher, [end - forward * radius], aims), thing.name)
        route.moved(thing, end)
        clear = end - forward * (radius + _RUN_UP)
        route.trace(route.line(side, gripper.pusher, [clear, _above(route, clear)], aims), thing.name)
        route.travel(route.resting())

    route.first(_PUSH_BEARINGS, push_along)


def has_room(route: Route, spot: Sequence[float]) -> bool:
    return bool(_room(route, np.array([spot]))[0] >= _HAND_ROOM)


def free_spots(route: Route, near: Sequence[float], place: str = "", moving: str = "") -> list[Floats]:
    """Where the middle of an object can be set down, in a place or anywhere; roomy and `near` ones first."""
    layout = route.shop.layout
    if layout.row is None:
        return []
    strips = [layout.places[name][1] for name in ([place] if place else layout.places)]
    half = layout.place_tolerance - _PLACE_MARGIN
    across = np.arange(-(half // _SPOT_GRID), half // _SPOT_GRID + 1) * _SPOT_GRID
    xs = np.arange(layout.row.depth[0], layout.row.depth[1] + _SPOT_GRID / 2, _SPOT_GRID)
    grid = np.meshgrid(xs, np.add.outer(strips, across), layout.table.height + layout.thing.height / 2)
    spots = np.stack(grid, axis=-1).reshape(-1, 3)
    spots = spots[route.shop.in_view(spots)]
    room = _room(route, spots, moving)
    order = np.lexsort((np.linalg.norm(spots[:, :2] - near[:2], axis=1), room < _HAND_ROOM))
    spots = spots[order[room[order] >= _TIGHT_ROOM]]
    # Next-door spots fail for the same reasons, so those offered are some way apart.
    chosen = []
    while len(spots):
        chosen.append(spots[0])
        spots = spots[np.linalg.norm(spots - spots[0], axis=1) > 1.5 * _SPOT_GRID]
    return chosen


def _can_take_back(route: Route, side: str, spot: Floats) -> bool:
    shop, centre = route.shop, route.shop.robot.grippers[side].centre
    try:
        for target in (spot, _above(route, spot)):
            route.solve(side, centre, target + np.array([_RUN_UP, 0, 0]), _aims(route, side))
    except RefusalError:
        return False
    return bool(shop.layout.place_at(tuple(spot)) and shop.in_view(spot[None])[0])


def _level(route: Route, thing: SceneObject, spot: Floats | Point) -> Floats:
    """The spot at the height at which the hand holds this object, which a depth camera may have measured."""
    layout = route.shop.layout
    middle = (thing if thing.place else layout.moved(thing, spot[0], spot[1])).position[2]
    return np.array([spot[0], spot[1], max(middle, layout.table.height + _LOWEST_GRIP)])


def _come_down(route: Route, kind: Kind, side: str, thing: SceneObject, spot: Floats) -> list[Floats]:
    gripper = route.shop.robot.grippers[side]

    def turned(bearing: float | None) -> list[Floats]:
        aims = _aims(route, side, bearing)
        above = route.solve(side, gripper.centre, _above(route, spot), aims)
        route.travel(above)
        way = route.line(side, gripper.centre, [spot], aims)
        route.descend(kind, side, thing, way)
        way_up = [*way[-2::-1], above]
        if side in route.full:  # there must be room to let go as well
            opened = [route.shaped(pose, side, None) for pose in [route.pose, *way_up]]
            others = list(route.objects.values())
            route.shop.obstacles.check(np.array([route.pose, *opened]), others, route.full - {side})
        return way_up

    return route.first(_GRIP_BEARINGS, turned)


def _aims(route: Route, side: str, bearing: float | None = None) -> list[Aim]:
    """The hand comes from above, and perhaps faces a certain way."""
    gripper = route.shop.robot.grippers[side]
    if bearing is None:
        return [Aim(gripper.down, DOWN)]
    facing = (math.cos(bearing), math.sin(bearing) * (-1 if side == "left" else 1), 0)
    return [Aim(gripper.down, DOWN), Aim(gripper.forward, facing, 0.03, 0.2)]


def _above(route: Route, spot: Floats) -> Floats:
    """Where an object that is carried over this spot passes over the others."""
    layout = route.shop.layout
    middle = max(spot[2] - _DROP, layout.table.height + layout.thing.height / 2)
    return np.array([*spot[:2], middle + layout.thing.height + route.shop.reaching.hover])


def _room(route: Route, spots: Floats, moving: str = "") -> Floats:
    """From each spot to the nearest object, in the objects' radii."""
    others = np.reshape([thing.position for name, thing in route.objects.items() if name != moving], (-1, 3))
    distances = np.linalg.norm(spots[:, None, :2] - others[:, :2], axis=2)
    room: Floats = distances.min(axis=1, initial=np.inf) / route.shop.layout.thing.radius
    return room


def _ways(route: Route, start: Floats, end: Floats) -> Iterator[list[Floats]]:
    """Clear ways along the table: straight, or by a lane that runs in front of the row or behind it."""
    row = route.shop.layout.row
    lanes = row.depth if row else ()
    for way in [[end], *([np.array([x, *start[1:]]), np.array([x, *end[1:]]), end] for x in lanes)]:
        spots = np.linspace([start, *way[:-1]], way, 30).reshape(-1, 3)
        if _room(route, spots).min() >= min(_TIGHT_ROOM, _room(route, start[None])[0]):
            yield way
