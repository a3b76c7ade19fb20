"""Follows one motion at a time, a guarded step at each tick."""

import math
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
_ARRIVED = 1e-9
_FURTHEST_YIELD = 2.0  # in tracking limits; the reading that a joint gives way to may be false


class Follower:
    """`admit` and `step` raise LinkbotError where the arms must be held."""

    def __init__(self, guard: Guard, pose: Floats) -> None:
        self.guard = guard
        self.command = pose.copy()
        self.target: JointTarget | None = None
        self.arrived = ""  # the last motion that ran to its end
        self._stepped_at = -math.inf
        self._yielding: tuple[Floats, Floats] | None = None  # the bounds within which joints give way
        self._streamed = True
        self._ended: deque[str] = deque(maxlen=100)

    def ignores(self, target: JointTarget) -> bool:
        """A motion that has ended never takes the arms again, and a stretch can be overtaken on its way."""
        running = self.target
        behind = running.stamp - target.stamp if running and running.owner == target.owner else 0
        overtaken = 0 < behind <= 2 * STALE  # any further, and a clock has gone wrong
        return overtaken or target.owner in self._ended

    def admit(self, target: JointTarget, now: float, streamed: bool = True) -> None:
        """A motion that is not `streamed` comes whole, from the bridge itself."""
        if not abs(now - target.stamp) <= STALE:
            raise RefusalError("A motion came with an old stamp; check that the computers' clocks agree.")
        motion = self.guard.whole_body(target.motion, self.command)
        self.guard.check_limits(motion)
        if np.abs(motion.poses[0] - self.command).max() > self.guard.robot.limits.jump:
            raise RefusalError("A motion did not start where the arm is.")
        if self.target is None:
            self._begin(now)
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

    def loosen(self, joints: np.ndarray, now: float) -> None:
        """Let these joints give way, from the next `give_way` on."""
        room = joints * _FURTHEST_YIELD * self.guard.robot.limits.tracking
        self._yielding = (self.command - room, self.command + room)
        self._begin(now)

    def give_way(self, measured: Floats, now: float) -> bool:
        """Take a guarded step towards where the loosened joints are. True if there is a new command."""
        bounds, self._yielding = self._yielding, None
        if bounds is None:
            return False
        wanted, last = np.clip(measured, *bounds), self.command
        try:
            self.command = self.guard.step(last, wanted, now - self._stepped_at)
        except RefusalError:
            return False
        self._stepped_at = now
        if min(np.abs(self.command - pose).max() for pose in (wanted, last)) > _ARRIVED:
            self._yielding = bounds
        return True

    def adopt(self, pose: Floats) -> None:
        """Commands start from wherever limp arms were left."""
        self.command, self._yielding = pose.copy(), None

    def end(self) -> None:
        self._yielding = None
        if self.target:
            self.bar(self.target)
        self.target = None

    def bar(self, target: JointTarget) -> None:
        self._ended.append(target.owner)

    def _begin(self, now: float) -> None:
        """The first step goes out at once, but a flood of short motions must not add up to more speed."""
        self._stepped_at = min(max(self._stepped_at, now - PERIOD), now)
