"""Follows one action through its stages: re-aims by sight, and backs off and tries again after a miss."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace

from linkbot.body.skills.obstacles import spoken
from linkbot.body.skills.stages import SkillPlan
from linkbot.cores.feedback.aim import Aim
from linkbot.cores.feedback.course import LEAD, Course
from linkbot.cores.feedback.hand import Hand, MissError, Steps
from linkbot.cores.feedback.senses import Senses
from linkbot.values.errors import RefusalError
from linkbot.values.situation import Situation

MOST_TRIES = 4
_MOST_AIMS = 3  # in a row, at a table that keeps changing
_LOOKING = 0.6  # seconds at rest, for a sharp image to arrive
_GOALS = {"take": "get hold of", "set": "set down", "tap": "find", "push": "get behind"}
_REMARKS = {"missed": "I missed.", "dropped": "I dropped it.", "moved": "Something has moved."}


class Attempt:
    """`course.plan` is the action so far, and as it will go on."""

    def __init__(self, skill: SkillPlan, senses: Senses, slowness: float, say: Callable[[str], None]) -> None:
        self.course = Course(skill, slowness)
        self._senses, self._say, self._shop = senses, say, self.course.shop
        self._hand, self._aim = Hand(self.course, senses), Aim(senses.sight, self._shop.layout)
        self._failure = ""  # from a miss until the next try is planned
        self._steps = self._run()

    def step(self, elapsed: float) -> bool:
        """Called at each joint reading; true if the plan has changed. Raises RefusalError if it must end."""
        plan, self._hand.time = self.course.plan, elapsed
        next(self._steps, None)
        return self.course.plan is not plan

    def shortfall(self) -> str:
        """Why the action was not done, now that the motion has ended; empty if it was."""
        target, pose = self.course.target, self._senses.measured.values[-1]
        sides = [side for side, thing in self.course.plan.after.held.items() if thing.name == target]
        firm = all(self._shop.robot.holds(pose, side) for side in sides)
        return self._failure or (
            "" if firm else f"I have no hold of the {spoken(target, self._shop.layout)}."
        )

    def _run(self) -> Steps:
        for tries in range(1, MOST_TRIES + 1):
            try:
                yield from self._follow()
            except MissError as miss:
                if not (yield from self._mend(miss, last=tries == MOST_TRIES)):
                    return

    def _follow(self) -> Steps:
        hand, begun, aims = self._hand, -math.inf, 0
        while stage := next((stage for stage in self.course.plan.stages if stage.above > begun), None):
            begun = stage.above
            if stage.kind == "set":
                hand.carry(stage)
            yield from hand.wait(stage.above - LEAD)
            if hand.time < stage.above and (seen := self._aim.by_sight(stage)):
                aims += 1
                if aims > _MOST_AIMS or self._replan(stage.above, seen, stage.side):
                    raise MissError(stage, "moved")
            else:
                yield from hand.wait(stage.above)
                yield from hand.come_down(stage)
                self._aim.trust_sight()
                aims = 0
        yield from hand.wait(math.inf)

    def _mend(self, miss: MissError, last: bool) -> Generator[None, None, bool]:
        """Back off, and plan the next try if there is to be one."""
        course, hand, stage = self.course, self._hand, miss.stage
        goal = "keep hold of" if miss.cause == "dropped" else _GOALS[stage.kind]
        self._failure = f"I could not {goal} the {spoken(stage.thing.name, self._shop.layout)}."
        hand.expect_nothing()
        others = tuple(thing for thing in stage.before.objects if thing.name != stage.thing.name)
        if miss.cause == "dropped":
            empty = Situation(self._senses.measured.values[-1], others, stage.before.held)
            course.stand_back(course.plan.next_halt(hand.time), empty)
            known = replace(course.plan.after, objects=(*others, stage.thing))
        else:
            hovering, known = course.withdraw(stage, max(hand.time, stage.above)), course.plan.after
            if miss.shift is not None and not last and (felt := self._aim.by_touch(stage, miss.shift)):
                yield from hand.wait(hovering - LEAD)
                if hand.time < hovering and not self._replan(hovering, felt, stage.side):
                    return True
        if not last:
            self._say(f"{_REMARKS[miss.cause]} Let me look again.")
            yield from hand.wait(course.at_rest + _LOOKING)
            missed = stage if miss.cause == "missed" else None
            seen = self._aim.afresh(known, missed, hand.sideways(stage))
            if not (refusal := self._replan(hand.time + LEAD, seen)):
                return True
            self._failure = refusal
        course.end(max(course.at_rest, hand.time + LEAD))
        return False

    def _replan(self, time: float, situation: Situation, working: str = "") -> str:
        """Returns why it cannot be done."""
        try:
            self.course.replan(time, situation, working)
        except RefusalError as refusal:
            return str(refusal)
        self._failure = ""
        return ""
