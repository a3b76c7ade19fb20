"""The way back to the rest pose from wherever a halt has left the arms."""

import itertools

import numpy as np

from linkbot.body.skills import handling
from linkbot.body.skills.route import UP, Route
from linkbot.values.episode import Floats

_AT_REST = 0.03  # radians
_ON_TABLE = 0.006  # metres; an object that is no higher is let go where it is
_DETOURS = 60
_DETOUR_SIZE = 0.35  # radians


def recover(route: Route) -> None:
    """Set down any object that a hand holds unknown to the caller, and come to rest."""
    for side in route.unexpected:
        _put_down_stranger(route, side)
    if np.abs(route.pose - route.resting()).max() > _AT_REST:
        come_to_rest(route)


def come_to_rest(route: Route) -> None:
    rest, random = route.resting(), np.random.default_rng(0)
    hover = route.shop.reaching.hover

    def lifted(height: float) -> None:
        for side in route.shop.robot.arms:
            _lift(route, side, height)
        route.go([rest])

    def by_way_of(pose: Floats) -> None:
        route.go([pose])
        route.go([rest])

    def detour(_: int) -> None:
        moving = np.abs(route.pose - rest) > _AT_REST
        pose = route.pose + moving * random.normal(0, _DETOUR_SIZE, len(rest))
        pose = np.clip(pose, route.shop.guard.low, route.shop.guard.high)
        pose[route.shop.robot.gripper_columns] = route.pose[route.shop.robot.gripper_columns]
        by_way_of(pose)

    def checked(option: tuple) -> None:
        way, argument = option
        way(argument)
        route.plan()  # near the table or the body, the guard is stricter: no gap may shrink at all

    ways = itertools.chain(
        [(lifted, height) for height in (hover, 0, 2 * hover)],
        [(by_way_of, pose) for pose in (rest, *_readied(route))],
        ((detour, number) for number in range(_DETOURS)),
    )
    route.first(ways, checked)


def _readied(route: Route) -> list[Floats]:
    return [solver.readied(route.pose) for solver in route.shop.arm_alone.values()]


def _lift(route: Route, side: str, height: float) -> None:
    """Raise a hand that is down among the objects straight up, to this height over them."""
    shop, arm = route.shop, route.shop.robot.arms[side]
    if np.abs(route.pose - shop.rest)[shop.robot.columns(arm.joints)].max() <= _AT_REST:
        return
    point = arm.gripper.centre if arm.gripper else arm.hand
    here, thing = shop.kinematics.on_hand(route.pose, side, point), shop.layout.thing
    below = thing.height / 2 if side in route.full else shop.reaching.tip_radius
    rise = shop.layout.table.height + thing.height + below + height - here[2]
    if rise > 0.005:
        aims = (
            [route.kept(side, arm.gripper.down), route.kept(side, arm.gripper.forward)] if arm.gripper else []
        )
        route.trace(route.line(side, point, [here + UP * rise], aims))


def _put_down_stranger(route: Route, side: str) -> None:
    shop = route.shop
    here = shop.kinematics.on_hand(route.pose, side, shop.robot.grippers[side].centre)
    if here[2] < shop.layout.table.height + shop.layout.thing.height / 2 + _ON_TABLE:
        handling.let_go(route, side)
    else:
        _lift(route, side, shop.reaching.hover)
        spots = handling.free_spots(route, here.tolist())
        handling.set_down(route, side, spots, "I find no room to set down what I hold.")
