"""Simulated demonstrations of the bell task: section 4 of Yamada et al. 2016."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from linkbot.body.description import load_robot
from linkbot.body.layout import Layout, load_layout
from linkbot.body.paths import through
from linkbot.body.reach import reach
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.scene import Point, hue_distance, hue_features
from linkbot.values.words import Words

TICK = 0.24
VERBS = ("point", "hit")
SIDES = ("left", "right")
COLOURS = ("red", "green", "blue")
TICKS = {"slowly": 45, "fast": 30}

_HAND_RADIUS = 0.017
PRESS = 0.007  # how far a hit pushes the button down
_WIND_UP = 0.07  # the hand's height over the button before a hit
_POINTING_GAP = 0.072  # from the hand to the middle of the bell
_ODD_SCENES = 16  # for each behaviour
OTHER_COLOUR = 24  # degrees from a taught hue at which a bell has another name

Demonstrator = Callable[[str, str, str], Motion]  # gives the motion for a verb, a side and a speed


@dataclass(frozen=True)
class Style:
    """What may change in a motion, so that the short arm can make it at another table."""

    gap: float = _POINTING_GAP
    wind_up: Point = (0, 0, _WIND_UP)  # from the button to the hand
    off_centre: Point = (0, 0, 0)  # from the button's middle to where the hand meets it


def arm_joints() -> tuple[str, ...]:
    return load_robot("nao").arm_joints


def joint_ranges() -> dict[str, tuple[float, float]]:
    return {joint.name: joint.range for joint in load_robot("nao").joints if joint.name in arm_joints()}


@cache
def bell_motion(verb: str, side: str, speed: str) -> Motion:
    return styled_motion(load_layout("bells"), Style(), verb, side, speed)


def styled_motion(layout: Layout, style: Style, verb: str, side: str, speed: str) -> Motion:
    """Raises RefusalError if the arm cannot take one of its poses."""
    phases, poses = zip(*_key_poses(layout, style, verb, side), strict=True)
    columns = load_robot("nao").columns(arm_joints())
    times = [round(phase * TICKS[speed]) * TICK for phase in phases]
    return through(arm_joints(), times, [pose[columns] for pose in poses], TICK)


def bell_episodes(layout: Layout | None = None, show: Demonstrator = bell_motion) -> list[Episode]:
    """The paper's 144 patterns: 8 behaviours, 9 arrangements, and 2 ways to name the bell."""
    hues = (layout or load_layout("bells")).colours
    episodes = []
    for verb, side, speed, left, right in itertools.product(VERBS, SIDES, TICKS, COLOURS, COLOURS):
        colour = left if side == "left" else right
        scene = {"left": hues[left], "right": hues[right]}
        for bell in [(side,), (colour, side) if left == right else (colour,)]:
            episodes.append(_episode(f"{left}-{right}", (verb, *bell, speed), side, scene, show))
    return episodes


def odd_scene_episodes(
    seed: int, layout: Layout | None = None, show: Demonstrator = bell_motion
) -> list[Episode]:
    """The same behaviours where the other bell is missing, or a bell has a colour with no word."""
    hues, random = (layout or load_layout("bells")).colours, np.random.default_rng(seed)
    odd = [
        hue for hue in range(360) if all(hue_distance(hue, hues[name]) >= OTHER_COLOUR for name in COLOURS)
    ]
    episodes = []
    for verb, side, speed, number in itertools.product(VERBS, SIDES, TICKS, range(_ODD_SCENES)):
        bell = (*COLOURS, side)[number % 4]
        other = None if number < 4 else float(random.choice(odd) if bell != side else random.uniform(0, 360))
        named = hues[bell] if bell != side else float(random.uniform(0, 360))
        scene = {place: named if place == side else other for place in SIDES}
        episodes.append(_episode(f"odd-{side}-{number}", (verb, bell, speed), side, scene, show))
    return episodes


def over_button(layout: Layout, side: str) -> Floats:
    """Where the hand is as it first touches the bell's button."""
    return np.add(layout.centre(side), (0, 0, layout.thing.height / 2 + _HAND_RADIUS))


def _episode(
    label: str, words: Words, side: str, hues: Mapping[str, float | None], show: Demonstrator
) -> Episode:
    return Episode(
        "-".join([*words, "at", label]), words, show(words[0], side, words[-1]), hue_features(hues)
    )


def _key_poses(layout: Layout, style: Style, verb: str, side: str) -> list[tuple[float, Floats]]:
    """Each pose with the fraction of the motion at which it is reached."""
    robot = load_robot("nao")
    rest, centre = robot.rest_pose, np.array(layout.centre(side))
    # Elbow out and palm down, so that the hand comes at the bell from above.
    raised = rest.copy()
    sign = 1 if side == "left" else -1
    raised[robot.columns(robot.arms[side].joints)] = [0.1, 0.45 * sign, -0.1 * sign, -1.1 * sign, 0]
    if verb == "point":
        aim = reach(robot, layout.table, side, centre, raised, style.gap)
        return [(0, rest), (0.36, aim), (0.64, aim), (1, rest)]
    up = np.array([0, 0, 1.0])
    button = over_button(layout, side) + style.off_centre
    strike = reach(robot, layout.table, side, button - up * PRESS, raised)
    above = reach(robot, layout.table, side, button + style.wind_up, strike)
    return [(0, rest), (0.3, above), (0.5, strike), (0.7, above), (1, rest)]
