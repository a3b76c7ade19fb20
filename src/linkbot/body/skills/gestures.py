"""The skills that leave the table as it is: point and touch."""

import math

import numpy as np

from linkbot.body.skills.obstacles import size_of
from linkbot.body.skills.route import UP, Route
from linkbot.body.skills.solver import Aim
from linkbot.values.scene import Point, SceneObject

DOWN: Point = (0, 0, -1)
_POINTING_SECONDS = 0.9
_TOUCHING_SECONDS = 0.3
# A hand with fingers points from above, so that those that are curled pass over the other objects.
_POINTING_SLOPE = 0.65  # radians


def point(route: Route, side: str, thing: SceneObject) -> None:
    arm, target = route.shop.robot.arms[side], np.array(thing.position)

    def point_from(gap: float) -> None:
        x, y, z = np.add(arm.hand, np.multiply(gap, arm.pointing))
        if arm.gripper:
            shoulder = route.shop.kinematics.model.body(arm.joints[0]).pos
            bearing, level = math.atan2(target[1] - shoulder[1], target[0]), math.cos(_POINTING_SLOPE)
            towards = (level * math.cos(bearing), level * math.sin(bearing), -math.sin(_POINTING_SLOPE))
            pose = route.solve(side, (x, y, z), target, [Aim(arm.pointing, towards, 0.015, math.inf)])
            pose = route.shaped(pose, side, arm.gripper.point)
        else:
            pose = route.solve(side, (x, y, z), target)
        route.travel(pose)
        route.go([pose], _POINTING_SECONDS)
        route.travel(route.resting())

    route.first([route.shop.reaching.pointing_gap * far for far in (1, 1.4, 2, 3)], point_from)


def touch(route: Route, side: str, thing: SceneObject) -> None:
    arm, reaching = route.shop.robot.arms[side], route.shop.reaching
    tip, aims = (arm.gripper.fingertip, [Aim(arm.gripper.down, DOWN)]) if arm.gripper else (arm.hand, [])
    top = thing.position + UP * (size_of(thing, route.shop.layout)[1] / 2 + reaching.tip_radius)

    def touch_from(height: float) -> None:
        above = route.solve(side, tip, top + UP * height, aims)
        above = route.shaped(above, side, arm.gripper.touch if arm.gripper else None)
        route.travel(above)
        way = route.line(side, tip, [top - UP * reaching.press], aims)
        route.descend("tap", side, thing, way)
        route.go(way[-1:], _TOUCHING_SECONDS, thing.name)
        route.trace([*way[-2::-1], above], thing.name)
        route.travel(route.resting())

    route.first([reaching.hover * high for high in (1, 1.5, 2)], touch_from)
