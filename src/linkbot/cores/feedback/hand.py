"""What a hand does by touch. Its steps are generators that yield once for each joint reading."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linkbot.body.skills import amends
from linkbot.body.skills.route import UP
from linkbot.body.skills.stages import Stage
from linkbot.cores.feedback.contact import ByForce, Touch
from linkbot.cores.feedback.course import LEAD, Course
from linkbot.cores.feedback.grip import Grip
from linkbot.cores.feedback.senses import Senses
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError

# Seconds after the fingers were sent shut, by which they should hold, and by which they must.
_SETTLING, _LATEST = 0.15, 1.0
_EARLY = 0.02  # metres; a contact that much too high is with something else
_LOW = 0.01  # metres; an open hand that is held up by less was sent too low, and next keeps this far off
_PAST_FINGER = 0.028  # metres from the hand's middle to that of what a fingertip landed on
_CLUE = 0.01  # metres; a contact nearer to the hand's middle tells no direction

Steps = Iterator[None]


@dataclass
class MissError(Exception):
    stage: Stage
    cause: Literal["missed", "dropped", "moved"] = "missed"
    shift: Floats | None = None  # to where the object was felt


class Hand:
    """Each step raises MissError where the action cannot go on as planned."""

    def __init__(self, course: Course, senses: Senses) -> None:
        self._course, self._senses, self._shop = course, senses, course.shop
        self.time = 0.0  # since the action began
        self._carrying: tuple[Stage, Grip] | None = None

    def carry(self, stage: Stage) -> None:
        """Notice from now on if the stage's object leaves the hand."""
        self._carrying = stage, self._grip(stage)

    def expect_nothing(self) -> None:
        self._carrying = None

    def wait(self, time: float) -> Steps:
        while self.time < time:
            if self._carrying and self._carrying[1].empty:
                raise MissError(self._carrying[0], "dropped")
            yield

    def come_down(self, stage: Stage) -> Steps:
        touch = self._senses.touch(self._shop, stage.side)
        if stage.kind in ("set", "tap"):
            yield from self._until_contact(stage, touch)
        elif (way := (yield from self._feel(touch, stage.down))) is not None:
            raise MissError(stage, shift=self._clue(stage, way) if stage.kind == "take" else None)
        elif stage.kind == "take":
            yield from self._close(stage)

    def sideways(self, stage: Stage) -> Floats:
        return amends.sideways(self._course.route(stage.before, stage.above), stage.side)

    def _until_contact(self, stage: Stage, touch: Touch) -> Steps:
        self._course.expect_contact(stage)
        way, end = (yield from self._feel(touch, stage.down - LEAD)), stage.down
        if way is None and self.time < end:
            with suppress(RefusalError):  # it is as low as the guard lets it go
                end = self._course.creep(stage)
            way = yield from self._feel(touch, end)
        self.expect_nothing()
        if way is None:
            # Joints may be too stiff to tell, but a force sensor that felt nothing further down is believed.
            if stage.kind == "tap" and end > stage.down and isinstance(touch, ByForce):
                raise MissError(stage)
            return
        if self._short_by(stage) > _EARLY:
            raise MissError(stage)
        self._course.finish(stage, self.time)

    def _clue(self, stage: Stage, way: Floats) -> Floats | None:
        """The way to the object, from an open hand that has met something on its way down."""
        if (short := self._short_by(stage)) < _LOW:
            return UP * (short + _LOW)
        far = float(np.linalg.norm(way))
        return way * _PAST_FINGER / far if far > _CLUE else None

    def _short_by(self, stage: Stage) -> float:
        centre = self._shop.robot.grippers[stage.side].centre
        here = self._shop.kinematics.on_hand(self._senses.measured.values[-1], stage.side, centre)
        return float(here[2] - stage.spot[2])

    def _close(self, stage: Stage) -> Steps:
        grip, shut = self._grip(stage), self._course.plan.next_halt(stage.down)
        while self.time < shut + _SETTLING or not grip.holds:
            aside = grip.miss(self.time >= shut + _SETTLING)
            if aside is not None or self.time > shut + _LATEST:
                raise MissError(stage, shift=self.sideways(stage) * aside if aside else None)
            yield
        self.carry(stage)

    def _feel(self, touch: Touch, until: float) -> Generator[None, None, Floats | None]:
        for _ in self.wait(until):
            if (way := touch.contact()) is not None:
                return way
            yield
        return None

    def _grip(self, stage: Stage) -> Grip:
        return Grip(self._shop, stage.side, stage.thing, self._senses.measured)
