"""Makes the bell task's demonstrations for a measured table, and tries motions out in physics."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from linkbot.backends.follower import PERIOD
from linkbot.backends.sim.physics import MujocoBackend
from linkbot.body import bells
from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.body.reach import reach_towards
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError

_GAPS = (0.072, 0.064, 0.058, 0.052, 0.085, 0.1, 0.12, 0.15)  # metres
_WIND_UPS = (0.07, 0.055, 0.04, 0.03)  # metres over the button
_LEANS = (0, 0.012, -0.012, 0.025, -0.025)  # and away from the shoulder
_SPARE = 0.004  # metres that a demonstration keeps free, since its learned copy strays a little
_ON_BUTTON = 0.007  # metres from its middle
_OFF_CENTRE = 0.004
_THERE = 0.0005
_AIM_TIME = 1.0  # seconds
_EASY_REACH = 0.2  # metres from the shoulder to a bell's top
_USUAL_DROP = 0.12  # and straight down
_INWARDS = 0.14  # radians from straight ahead of the shoulder to the usual place
_ADVICE_STEP = 0.01


def demonstrate(robot: Robot, layout: Layout, side: str) -> dict[tuple[str, str, str], Motion]:
    """One arm's four motions, by verb, side and speed. They keep the usual style where the arm can."""
    roomy = replace(robot, limits=replace(robot.limits, clearance=robot.limits.clearance + _SPARE))
    guard = Guard(roomy, layout.table)
    motions: dict[tuple[str, str, str], Motion] = {}
    for verb in bells.VERBS:
        first: RefusalError | None = None
        for style in _styles(robot, layout, verb, side):
            try:
                fast = guard.whole_body(
                    bells.styled_motion(layout, style, verb, side, "fast"), robot.rest_pose
                )
                guard.check_motion(fast)
                try_out(robot, layout, verb, side, fast, _SPARE)
            except RefusalError as refusal:
                first = first or refusal
            else:
                motions |= {
                    (verb, side, speed): bells.styled_motion(layout, style, verb, side, speed)
                    for speed in bells.TICKS
                }
                break
        else:
            raise RefusalError(f"The {side} arm cannot {verb.replace('point', 'point at')} it.") from first
    return motions


def try_out(robot: Robot, layout: Layout, verb: str, side: str, motion: Motion, spare: float = 0.0) -> None:
    """Play a whole-body motion at a simulated copy of the table. Raises RefusalError if it fails."""
    grown = replace(
        layout,
        thing=replace(layout.thing, radius=layout.thing.radius + spare),
        heights={
            place: layout.heights.get(place, layout.thing.height) + spare * (verb == "point" or place != side)
            for place in layout.places
        },
    )
    things = grown.arrange()
    world, hands, rays = MujocoBackend(robot, grown, things), [], []
    touched: list[str] = []
    site, times = world.data.site(f"{side}_hand"), np.arange(0, motion.duration, PERIOD)
    for now, pose in zip(times, motion.at(times), strict=True):
        world.command(pose)
        touched += world.read(now).touched
        hands.append(site.xpos.copy())
        rays.append(site.xmat.reshape(3, 3) @ robot.arms[side].pointing)
    bell = next(thing.name for thing in things if thing.place == side)
    if touched != [bell] * (verb == "hit"):
        raise RefusalError("It would touch what it should not." if touched else "It would miss the bell.")
    ways = np.array(layout.centre(side)) - hands
    if verb == "hit":
        pressing = np.array(hands)[:, 2] < bells.over_button(layout, side)[2] - bells.PRESS / 2
        if not (pressing & (np.linalg.norm(ways[:, :2], axis=1) < _ON_BUTTON)).any():
            raise RefusalError("It would not press the button.")
    elif (np.linalg.norm(np.cross(ways, rays), axis=1) < layout.thing.radius / 2).sum() * PERIOD < _AIM_TIME:
        raise RefusalError("It would not aim at the bell.")


def advise(robot: Robot, layout: Layout, side: str) -> str:
    """What to do about a bell that the arm cannot work."""
    shoulder, spot = _shoulder(robot, side), np.array(layout.places[side])
    drop = shoulder[2] - layout.centre(side)[2] - layout.thing.height / 2
    level = math.sqrt(max(_EASY_REACH**2 - drop**2, 0))
    way = shoulder[:2] + level * np.array([math.cos(_INWARDS), -_INWARDS * np.sign(shoulder[1])]) - spot
    steps = math.ceil(np.linalg.norm(way) / _ADVICE_STEP)
    for step in range(1, steps + 1):
        if _works(robot, layout, side, spot + way * step / steps):
            # One step more, so that it does not end up at the very limit.
            ahead, left = (round(100 * length) for length in way * min(step + 1, steps) / steps)
            moves = [f"{abs(ahead)} cm {'away from' if ahead > 0 else 'towards'} the robot"] * bool(ahead)
            moves += [f"{abs(left)} cm to the robot's {'left' if left > 0 else 'right'}"] * bool(left)
            return f"Move it about {' and '.join(moves or ['1 cm'])}."
    verdict, change = ("low", "raise") if drop > _USUAL_DROP else ("high", "lower")
    return f"The table is too {verdict}; {change} it by about {abs(100 * (drop - _USUAL_DROP)):.0f} cm."


def _works(robot: Robot, layout: Layout, side: str, spot: Floats) -> bool:
    try:
        demonstrate(robot, replace(layout, places=layout.places | {side: tuple(spot.tolist())}), side)
    except RefusalError:
        return False
    return True


def _styles(robot: Robot, layout: Layout, verb: str, side: str) -> Iterator[bells.Style]:
    if verb == "point":
        yield from (bells.Style(gap=gap) for gap in _GAPS)
        return
    outwards = layout.places[side] - _shoulder(robot, side)[:2]
    x, y = (outwards / np.linalg.norm(outwards)).tolist()
    # At the very end of its reach, the hand may as well meet the button a little off its middle.
    strike, ready = bells.over_button(layout, side) - [0, 0, bells.PRESS], robot.rest_pose
    ready[robot.columns(robot.arms[side].joints)] = robot.arms[side].ready
    miss = reach_towards(robot, layout.table, side, strike, ready)[1]
    if miss > _ON_BUTTON:
        return
    far = math.dist(strike, _shoulder(robot, side)) > _EASY_REACH
    off = (-_OFF_CENTRE if far else _OFF_CENTRE) * (miss > _THERE)
    for height, lean in itertools.product(_WIND_UPS, _LEANS):
        yield bells.Style(wind_up=(lean * x, lean * y, height), off_centre=(off * x, off * y, 0))


def _shoulder(robot: Robot, side: str) -> Floats:
    return np.array(robot.joints[robot.columns(robot.arms[side].joints[:1])[0]].offset)
