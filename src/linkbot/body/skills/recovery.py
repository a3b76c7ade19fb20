"""The way back to the rest pose from wherever a halt has left the arms."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from linkbot.body.skills import handling
from linkbot.body.skills.route import UP, Route
from linkbot.body.skills.search import find_way
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError

_AT_REST = 0.03  # radians
_ON_TABLE = 0.006  # metres; an object that is no higher is let go where it is
_LEEWAY = 1.0  # radians by which a search may take a joint out of its way
_NO_WAY = "I find no clear way back to rest."


def recover(route: Route) -> None:
    """Set down any object that a hand holds unknown to the caller, and come to rest."""
    for side in route.unexpected:
        _put_down_stranger(route, side)
    if np.abs(route.pose - route.resting()).max() > _AT_REST:
        come_to_rest(route)


def come_to_rest(route: Route) -> None:
    """Parked arms go back as they came. Others lift and go straight, or else search for a way."""

    def in_stages(goals: list[Floats]) -> None:
        for goal in goals:
            _search(route, goal)

    def by_lifting(height: float | None) -> None:
        if height is None:
            route.first(_stages(route), in_stages)
        else:
            for side in route.shop.robot.arms if height else ():
                _lift(route, side, height)
            route.go([route.resting()])
        route.plan()  # near the table or the body, the guard is stricter: no gap may shrink at all

    def unparking(poses: list[Floats]) -> None:
        for pose in [*poses, route.resting()]:
            route.go([pose])
        route.plan()

    parking = route.shop.robot.parking_poses()
    if parking and np.abs(route.pose - parking[-1]).max() < np.abs(route.pose - route.resting()).max():
        with suppress(RefusalError):
            route.first([parking[-2::-1]], unparking)
            return
    try:
        route.first([route.shop.reaching.hover, 2 * route.shop.reaching.hover, 0, None], by_lifting)
    except RefusalError as refusal:
        raise RefusalError(_NO_WAY) from refusal


def _stages(route: Route) -> Iterator[list[Floats]]:
    """One arm after the other is a far smaller search than both at once."""
    rest = route.resting()
    for arm in route.shop.robot.arms.values():
        waiting, columns = rest.copy(), route.shop.robot.columns(arm.joints)
        waiting[columns] = route.pose[columns]
        yield [waiting, rest]


def _search(route: Route, goal: Floats) -> None:
    shop, objects = route.shop, list(route.objects.values())

    def clear(start: Floats, end: Floats) -> bool:
        line = Motion(shop.robot.joint_names, np.array([0, 1e3]), np.array([start, end]))
        try:
            shop.guard.check_limits(line)
            shop.obstacles.check(line.poses, objects, route.full)
            shop.guard.check_motion(line)
        except RefusalError:
            return False
        return True

    # Only an arm that has to move may stray, so that no bystander is surprised by the other.
    leeway, away = np.zeros(len(goal)), np.abs(route.pose - goal) > _AT_REST
    for arm in shop.robot.arms.values():
        columns = shop.robot.columns(arm.joints)
        leeway[columns] = _LEEWAY * away[columns].any()
    leeway[shop.robot.columns(shop.reaching.torso)] = _LEEWAY / 3
    low = np.maximum(np.minimum(route.pose, goal) - leeway, shop.guard.low)
    high = np.minimum(np.maximum(route.pose, goal) + leeway, shop.guard.high)
    way = find_way(route.pose, goal, low, high, clear)
    if way is None:
        raise RefusalError(_NO_WAY)
    for pose in way:
        route.go([pose])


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
