"""Chooses the hand and the steps for each skill."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.body.skills import gestures, handling
from linkbot.body.skills.obstacles import spoken
from linkbot.body.skills.recovery import come_to_rest, recover
from linkbot.body.skills.route import Route, Workshop
from linkbot.body.skills.stages import SkillPlan, StagedPlan
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Predicate
from linkbot.values.scene import SceneObject, kind_of
from linkbot.values.situation import Plan, Situation

# Shares of the guard's top speed.
_PACE = 0.8
_SLOW_PACE = 0.3

# How many arguments each skill takes: an object, and then a place.
_ARGUMENTS = {"point": (1,), "touch": (1,), "push": (1, 2), "grasp": (1,), "put": (2,)}
_WITH_ANY_HAND = ("point", "touch")

Work = Callable[[Route, str, SceneObject], None]


class Skills:
    """Every plan starts at the situation's pose, ends at rest, and has passed the guard.

    Fingers that hold an object are the exception at both ends: they squeeze, whatever was measured.
    """

    def __init__(self, robot: Robot, layout: Layout) -> None:
        self._shop, self._layout = Workshop(robot, layout), layout
        handles = bool(robot.grippers and layout.thing.mass and layout.row)
        self.names: tuple[str, ...] = tuple(_ARGUMENTS) if handles else _WITH_ANY_HAND

    def plan(self, predicate: Predicate, situation: Situation) -> Plan:
        plan = self._plan(predicate, situation)
        if self.names == _WITH_ANY_HAND:  # what is fixed to the table is where it was measured
            return plan
        start, again = partial(self._start, pace=_PACE), partial(self._plan, predicate)
        return SkillPlan(**vars(plan), target=predicate.arguments[0], start=start, again=again)

    def _plan(self, predicate: Predicate, situation: Situation, working: str = "") -> StagedPlan:
        """A hand that is `working` hovers over the objects, and goes on from there."""
        name, place = self._arguments(predicate)
        route = self._start(situation, _PACE)
        route.working = working
        if not working:
            recover(route)
        self._check_seen(route, name)
        match predicate.name:
            case "point":
                self._with_free_hand(route, name, gestures.point)
            case "touch":
                self._with_free_hand(route, name, gestures.touch)
            case "push" if place:
                self._push_to(route, name, place)
            case "push":
                self._with_free_hand(route, name, handling.push_away)
            case "grasp" if _holder(route, name):
                route.travel(route.resting())
            case "grasp":
                self._with_free_hand(route, name, _grasp)
            case _:
                self._put(route, name, place)
        return route.plan()

    def plan_rest(self, situation: Situation) -> Plan:
        """A slow way to rest. An object in a hand stays there if `held` names it, and is set down if not."""
        route = self._start(situation, _SLOW_PACE)
        recover(route)
        if not np.array_equal(route.pose, route.resting()) or not route.has_moved:
            come_to_rest(route)
        return route.plan()

    def _start(self, situation: Situation, pace: float) -> Route:
        if not np.isfinite(situation.pose).all():
            raise RefusalError("I do not know where my joints are.")
        return Route(self._shop, situation, pace)

    def _arguments(self, predicate: Predicate) -> tuple[str, str]:
        skill, arguments = predicate.name, predicate.arguments
        if skill not in self.names:
            raise RefusalError(
                f"I cannot {skill} anything here." if skill in _ARGUMENTS else "I have no such skill."
            )
        if len(arguments) < min(_ARGUMENTS[skill]):
            raise RefusalError(f"I need to know {'where to put it' if arguments else 'which object'}.")
        if len(arguments) > max(_ARGUMENTS[skill]):
            raise RefusalError(f"I can only {skill.replace('point', 'point at')} one thing at a time.")
        name, place = (*arguments, "")[:2]
        if len(arguments) > 1 and place not in self._layout.places:
            raise RefusalError(f"I only know the places {', '.join(self._layout.places)}.")
        return name, place

    def _check_seen(self, route: Route, name: str) -> None:
        if name in route.objects or _holder(route, name):
            return
        if sum(kind_of(other) == kind_of(name) for other in route.objects) > 1:
            raise RefusalError(f"I see more than one {spoken(name, self._layout)}.")
        # The robot hears itself, and this word would halt it.
        raise RefusalError(
            f"I see no {'such thing' if 'stop' in name.lower() else spoken(name, self._layout)}."
        )

    def _with_free_hand(self, route: Route, name: str, work: Work, towards: float | None = None) -> None:
        """Work with the nearer free hand or the other one, or else empty a hand first."""
        if holder := _holder(route, name):
            _put_back(route, holder)
        thing = route.objects[name]
        # Vision gives no place to what is too large, too small or too far out to be a block.
        if (thing.clutter or not thing.place) and work is not gestures.point:
            raise RefusalError(f"The {spoken(name, self._layout)} is not where, or not what, I can handle.")
        y = thing.position[1] if towards is None else (thing.position[1] + towards) / 2
        nearer = route.working or ("left" if y > 0 else "right")
        sides = sorted(self._shop.robot.arms, key=lambda side: (side in route.full, side != nearer))

        def work_with(side: str) -> None:
            if side in route.full:
                _put_back(route, side)
            work(route, side, thing)

        route.first(sides, work_with)

    def _put(self, route: Route, name: str, place: str) -> None:
        spot = self._layout.places[place]

        def set_in_place(side: str) -> None:
            spots = handling.free_spots(route, spot, place)
            handling.set_down(route, side, spots, _no_room(place))
            route.travel(route.resting())

        def carry(route: Route, side: str, thing: SceneObject) -> None:
            handling.take(route, side, thing)
            set_in_place(side)

        def put_by_way_of(middle: bool) -> None:
            if middle:
                self._to_middle(route, name)
            if holder := _holder(route, name):
                set_in_place(holder)
            else:
                self._with_free_hand(route, name, carry, spot[1])

        route.first((False, True), put_by_way_of)

    def _push_to(self, route: Route, name: str, place: str) -> None:
        spot = self._layout.places[place]

        def slide(route: Route, side: str, thing: SceneObject) -> None:
            spots = handling.free_spots(route, spot, place, moving=name)
            handling.slide(
                route, side, thing, spots, "Something is in the way." if spots else _no_room(place)
            )
            route.travel(route.resting())

        self._with_free_hand(route, name, slide, spot[1])

    def _to_middle(self, route: Route, name: str) -> None:
        """Leave an object where either hand can take it."""
        if not _holder(route, name):
            self._with_free_hand(route, name, handling.take)
        middle = np.mean(list(self._layout.places.values()), axis=0).tolist()
        handling.set_down(route, _holder(route, name), handling.free_spots(route, middle), _no_room("table"))
        route.travel(route.resting())


def _holder(route: Route, name: str) -> str:
    return next((side for side, thing in route.held.items() if thing.name == name), "")


def _grasp(route: Route, side: str, thing: SceneObject) -> None:
    handling.take(route, side, thing)
    route.travel(route.resting())


def _put_back(route: Route, side: str) -> None:
    """Set a held object down where it was taken from, or as near as there is room."""
    home = route.held[side].position
    spots = [np.array(home)] * handling.has_room(route, home) + handling.free_spots(route, home)
    handling.set_down(route, side, spots, _no_room("table"))
    route.travel(route.resting())


def _no_room(place: str) -> str:
    return f"There is no room {'in' if place == 'middle' else 'on'} the {place}."
