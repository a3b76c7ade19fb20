"""The short moves that take the place of a plan's rest when a hand meets something early, late or never."""

import numpy as np

from linkbot.body.skills import handling
from linkbot.body.skills.recovery import recover
from linkbot.body.skills.route import UP, Route
from linkbot.body.skills.stages import Stage, StagedPlan
from linkbot.values.episode import Floats

CREEP_SPEED = 0.025  # metres a second, on average
_CREEPS = (0.01, 0.006, 0.003)  # metres beyond the expected height: the first that the guard allows
_WAITING = 2.0  # seconds at rest, within which the next try must be planned


def way_back(plan: StagedPlan, stage: Stage, time: float) -> list[Floats]:
    """The poses by which the hand has come down by this time, the last first."""
    times = plan.motion.times
    return [
        *plan.motion.poses[(times > stage.above) & (times < min(time, stage.down))][::-1],
        plan.pose(stage.above),
    ]


def creep(route: Route, stage: Stage) -> None:
    """Go on down slowly, to feel for what should have been there."""
    gripper = route.shop.robot.grippers[stage.side]
    here = route.shop.kinematics.on_hand(route.pose, stage.side, gripper.centre)
    aims = [route.kept(stage.side, gripper.down), route.kept(stage.side, gripper.forward)]

    def down_by(depth: float) -> None:
        way = route.line(stage.side, gripper.centre, [here - UP * depth], aims)
        route.go(way, depth / CREEP_SPEED, stage.thing.name)

    route.first(_CREEPS, down_by)


def finish(route: Route, stage: Stage, way_up: list[Floats]) -> None:
    """End a stage at this height."""
    if stage.kind == "set":
        handling.let_go(route, stage.side, way_up)
    else:
        rise(route, stage, way_up)


def rise(route: Route, stage: Stage, way_up: list[Floats]) -> None:
    route.trace(
        way_up, stage.thing.name, route.height(way_up[-1], stage.side) - route.height(route.pose, stage.side)
    )


def open_at(route: Route, stage: Stage, bottom: Floats) -> None:
    """Open a hand that closed badly, at the height at which it closed, in case it does hold something."""
    fingers = route.pose[route.shop.fingers[stage.side]].tolist()
    route.go([route.shaped(bottom, stage.side, fingers)], 0.1, stage.thing.name)
    route.go([route.shaped(bottom, stage.side, None)], meets=stage.thing.name)


def stand_back(route: Route) -> None:
    """Come to rest, from where the camera sees the whole table, and wait there."""
    recover(route)
    route.go([route.resting()], _WAITING)


def sideways(route: Route, side: str) -> Floats:
    """The level direction along the gap between thumb and fingers, towards the first finger."""
    shop, gripper = route.shop, route.shop.robot.grippers[side]
    along = np.cross(UP, route.kept(side, gripper.forward).towards)
    first, others = (shop.digit(route.pose, joint) for joint in gripper.joints[1:3])
    direction: Floats = along * np.sign(along @ (first - others)) / np.linalg.norm(along)
    return direction
