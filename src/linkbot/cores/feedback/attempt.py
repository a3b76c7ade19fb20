"""Follows one action through its stages: re-aims, finishes on contact, notices a miss and tries again."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from linkbot.body.skills import amends
from linkbot.body.skills.obstacles import spoken
from linkbot.body.skills.stages import SkillPlan, Stage
from linkbot.cores.feedback.aim import Aim
from linkbot.cores.feedback.contact import ByForce
from linkbot.cores.feedback.course import Course
from linkbot.cores.feedback.grip import Grip
from linkbot.cores.feedback.senses import Senses
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.situation import Situation

MOST_TRIES = 4
_MOST_AIMS = 3  # at one object that keeps moving
# In seconds.
_LEAD = 0.12  # before a halt, at which what follows it is decided
_SETTLING = 0.15  # after the fingers were sent shut
_LOOKING = 0.6  # at rest, for a sharp image to arrive
# In metres.
_EARLY = 0.02  # a contact that much too high is with something else
_PAST_FINGER, _PAST_EDGE = (
    0.028,
    0.02,
)  # to the middle of what a fingertip landed on, or the hand closed beside
_CLUE = 0.01  # a contact nearer to the hand's middle tells no direction

Steps = Iterator[None]


@dataclass
class _MissError(Exception):
    stage: Stage
    shift: Floats | None = None  # to where the object was felt
    dropped: bool = False


class Attempt:
    """`course.plan` is the action so far and as it will go on. `failure` says why it is not being done."""

    def __init__(self, skill: SkillPlan, senses: Senses, slowness: float, say: Callable[[str], None]) -> None:
        self.course, self.failure = Course(skill, slowness), ""
        self._senses, self._say, self._shop = senses, say, self.course.shop
        self._aim = Aim(senses.sight, self._shop.layout, skill.target)
        self._name = spoken(skill.target, self._shop.layout)
        self._time = self._now = 0.0
        self._carrying: tuple[Stage, Grip] | None = None
        self._steps = self._run()

    def step(self, elapsed: float, now: float) -> bool:
        """Called at each joint reading; true if the plan has changed. Raises RefusalError if it must end."""
        plan, self._time, self._now = self.course.plan, elapsed, now
        next(self._steps, None)
        return self.course.plan is not plan

    def shortfall(self) -> str:
        """Why the action was not done, now that the motion has ended; empty if it was."""
        held = self.course.plan.after.held
        sides = [side for side, thing in held.items() if thing.name == self.course.target]
        firm = all(self._shop.robot.holds(self._senses.measured.values[-1], side) for side in sides)
        return self.failure or ("" if firm else f"I have no firm hold of the {self._name}.")

    def _run(self) -> Steps:
        for tries in range(1, MOST_TRIES + 1):
            try:
                yield from self._follow()
            except _MissError as miss:
                if not (yield from self._mend(miss, last=tries == MOST_TRIES)):
                    return

    def _follow(self) -> Steps:
        begun, aims = -math.inf, 0
        while stage := next((stage for stage in self.course.plan.stages if stage.above > begun), None):
            if stage.kind == "set":
                self._carrying = stage, Grip(self._shop, stage.side, stage.thing, self._senses.measured)
            yield from self._until(stage.above - _LEAD)
            begun = stage.above
            if aims < _MOST_AIMS and self._time < stage.above and (seen := self._aim.by_sight(stage)):
                aims += 1
                try:
                    self.course.replan(stage.above, seen, stage.side)
                except RefusalError:
                    raise _MissError(stage) from None
            else:
                aims = 0
                yield from self._until(stage.above)
                yield from self._feel(stage)
        yield from self._until(math.inf)

    def _feel(self, stage: Stage) -> Steps:
        touch = self._senses.touch(self._shop, stage.side, self._now)
        if stage.kind in ("take", "push"):
            if (way := (yield from self._contact(touch.contact, stage.down))) is not None:
                far = float(np.linalg.norm(way))
                raise _MissError(
                    stage, way * _PAST_FINGER / far if far > _CLUE and stage.kind == "take" else None
                )
            if stage.kind == "take":
                yield from self._close(stage)
            return
        self.course.expect_contact(stage)
        way = yield from self._contact(touch.contact, stage.down - _LEAD)
        if way is None and self._time < stage.down:
            end = stage.down
            with suppress(RefusalError):  # it is as low as the guard lets it go
                end = self.course.creep(stage)
            way = yield from self._contact(touch.contact, end)
        self._carrying = None
        if way is None:
            if stage.kind == "tap" and isinstance(touch, ByForce):
                raise _MissError(stage)
        elif self._height(stage, self._senses.measured.values[-1]) > _EARLY:
            self._aim.avoid(stage.spot) if stage.kind == "set" else None
            raise _MissError(stage)
        else:
            self.course.finish(stage, self._time)

    def _close(self, stage: Stage) -> Steps:
        grip = Grip(self._shop, stage.side, stage.thing, self._senses.measured)
        closed = self.course.plan.next_halt(stage.down) + _SETTLING
        while self._time < closed or not grip.holds:
            if grip.missed(self._time >= closed):
                raise _MissError(
                    stage, self._sideways(stage) * _PAST_EDGE * grip.leaning if grip.leaning else None
                )
            yield
        self._carrying = stage, grip

    def _contact(
        self, felt: Callable[[], Floats | None], until: float
    ) -> Generator[None, None, Floats | None]:
        for _ in self._until(until):
            if (way := felt()) is not None:
                return way
            yield
        return None

    def _until(self, time: float) -> Steps:
        while self._time < time:
            if self._carrying and self._carrying[1].empty:
                raise _MissError(self._carrying[0], dropped=True)
            yield

    def _mend(self, miss: _MissError, last: bool) -> Generator[None, None, bool]:
        """Back off, and plan the next try if there is to be one."""
        course, stage, self._carrying = self.course, miss.stage, None
        verb = {"take": "get hold of", "set": "set down", "tap": "find", "push": "get behind"}[stage.kind]
        name = spoken(stage.thing.name, self._shop.layout)
        self.failure = f"I could not {'keep hold of' if miss.dropped else verb} the {name}."
        sideways = self._sideways(stage)
        if miss.dropped:
            others = tuple(thing for thing in stage.before.objects if thing.name != stage.thing.name)
            fallen = Situation(self._senses.measured.values[-1], others, stage.before.held)
            course.stand_back(course.plan.next_halt(self._time), fallen)
        else:
            hovering = course.withdraw(stage, max(self._time, stage.above))
            if miss.shift is not None and not last and (felt := self._aim.by_touch(stage, miss.shift)):
                yield from self._until(hovering - _LEAD)
                if self._time < hovering and not self._replan(hovering, felt, stage.side):
                    return True
        if not last:
            self._say(f"I {'dropped' if miss.dropped else 'missed'} it. Let me look again.")
            yield from self._until(course.at_rest + _LOOKING)
            known = course.plan.after
            if miss.dropped:
                known = replace(known, objects=(*known.objects, stage.thing))
            seen = self._aim.afresh(known, None if miss.dropped else stage, sideways)
            if not (refusal := self._replan(self._time + _LEAD, seen)):
                return True
            self.failure = refusal
        course.end(max(course.at_rest, self._time + _LEAD))
        return False

    def _replan(self, time: float, situation: Situation, working: str = "") -> str:
        """Returns why it cannot be done."""
        try:
            self.course.replan(time, situation, working)
        except RefusalError as refusal:
            return str(refusal)
        self.failure = ""
        return ""

    def _sideways(self, stage: Stage) -> Floats:
        return amends.sideways(self.course.route(stage.before, stage.above), stage.side)

    def _height(self, stage: Stage, pose: Floats) -> float:
        """Of the hand, over where the stage was to end."""
        centre = self._shop.robot.grippers[stage.side].centre
        return float(self._shop.kinematics.on_hand(pose, stage.side, centre)[2] - stage.spot[2])
