"""Follows one motion at a time, a guarded step at each tick."""

from collections import deque
from dataclasses import replace

import numpy as np

from linkbot.body.guard import Guard
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.sensing import JointTarget

PERIOD = 0.02
# Seconds after which a target, a reading or a tick is too late: just under two of the core's ticks.
STALE = 0.45
# Radians by which a new stretch may start away from where the arm was sent.
_LARGEST_JUMP = 0.2
_ARRIVED = 1e-9


class Follower:
    """`admit` and `step` raise LinkbotError where the arms must be held."""

    def __init__(self, guard: Guard, pose: Floats) -> None:
        self.guard = guard
        self.command = pose.copy()
        self.target: JointTarget | None = None
        self.arrived = ""  # the last motion that ran to its end
        self._stepped_at = 0.0
        self._streamed = True
        self._ended: deque[str] = deque(maxlen=100)

    def ignores(self, target: JointTarget) -> bool:
        """A motion that has ended never takes the arms again, and a stretch can be overtaken on its way."""
        running = self.target
        overtaken = running is not None and running.owner == target.owner and target.stamp < running.stamp
        return overtaken or target.owner in self._ended

    def admit(self, target: JointTarget, now: float, streamed: bool = True) -> None:
        """A motion that is not `streamed` comes whole, from the bridge itself."""
        if not abs(now - target.stamp) <= STALE:
            raise RefusalError("A motion came with an old stamp; check that the computers' clocks agree.")
        motion = self.guard.whole_body(target.motion, self.command)
        self.guard.check_limits(motion)
        if np.abs(motion.poses[0] - self.command).max() > _LARGEST_JUMP:
            raise RefusalError("A motion did not start where the arm is.")
        if self.target is None:
            self._stepped_at = now - PERIOD
        self.target, self._streamed = replace(target, motion=motion), streamed

    def step(self, now: float) -> None:
        """Work out the next command. `target` is None afterwards if that was the last."""
        assert self.target is not None
        target, age = self.target, now - self.target.stamp
        end = target.motion.times[-1]
        if self._streamed and age > STALE and not (target.final and end <= STALE):
            raise RefusalError("The motion's commands no longer arrive.")
        # A command is where the arm should be when the next one is due.
        wanted = target.motion.at(np.array([age + PERIOD]))[0]
        self.command = self.guard.step(self.command, wanted, now - self._stepped_at)
        self._stepped_at = now
        if target.final and age >= end:
            if np.abs(wanted - self.command).max() <= _ARRIVED:
                self.arrived = target.owner
                self.end()
            elif age > end + STALE:
                raise RefusalError("The motion ends where the arm may not go.")

    def end(self) -> None:
        if self.target:
            self.bar(self.target)
        self.target = None

    def bar(self, target: JointTarget) -> None:
        self._ended.append(target.owner)
