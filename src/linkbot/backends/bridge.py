"""The only way to the motors. Every command passes the guard here, and stop is served here."""

from collections import deque

import numpy as np

from linkbot.backends.backend import Backend
from linkbot.body.guard import Guard
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.sensing import Joints, JointTarget

# Seconds after which a target, a reading or a tick is too late: just under two of the core's ticks.
STALE = 0.45
# Radians by which a new stretch may start away from where the arm was sent.
_LARGEST_JUMP = 0.2
_HEARTBEAT = 0.2
_DRAWING_PERIOD = 0.039
_ARRIVED = 1e-9


class Bridge(Part):
    writes = ("joint_states", "joint_commands", "world", "arm", "events")
    period = 0.02

    def __init__(self, send: Send, backend: Backend, guard: Guard, now: float) -> None:
        super().__init__(send)
        self.backend, self._guard = backend, guard
        self._names = guard.robot.joint_names
        self._command = backend.read(now).pose.copy()
        self._commanded_at = self._ticked_at = self._unlatched_at = now
        self._reported_at = self._drawn_at = -np.inf
        self._latch = "A real robot starts latched." if backend.starts_latched else ""
        self._target: JointTarget | None = None
        self._instruction = 0
        self._arrived = ""
        self._ended: deque[str] = deque(maxlen=100)  # motions that can never take the arms again

    def stop(self, reason: str, now: float) -> None:
        """Hold the last command, grip included, until `resume`."""
        self._drive(now)
        instruction = self._target.instruction if self._target else self._instruction
        self._release()
        if not self._latch:
            self._latch = reason
            self.tell("events", "stopped", now, instruction, reason=reason)
        self._report(now)

    def resume(self, now: float) -> None:
        if self._latch:
            self._latch, self._unlatched_at = "", now
        self._report(now)

    def on_latch(self, request: Event, now: float) -> None:
        if request.kind == "stop":
            self.stop(request["reason"] or "I was told to.", now)
        elif request.kind == "resume":
            self.resume(now)

    def on_joint_target(self, target: JointTarget, now: float) -> None:
        running = self._target
        if target.owner in self._ended:
            return
        if running and running.owner == target.owner and target.stamp < running.stamp:
            return  # overtaken by a later stretch
        sent_while_latched = now - STALE <= target.stamp < self._unlatched_at
        if self._latch or sent_while_latched or (running and running.owner != target.owner):
            self._ended.append(target.owner)
            self._report(now, declined=target.owner)
            return
        try:
            motion = self._admit(target, now)
        except LinkbotError as refusal:
            self._ended.append(target.owner)
            self.stop(str(refusal), now)
            return
        self._target = JointTarget(target.stamp, target.instruction, target.owner, motion, target.final)
        if running is None:
            self._instruction, self._commanded_at = target.instruction, now - self.period
            self._advance(self._target, now)
            if self._target:
                self.tell("events", "moving", now, target.instruction)
                self._report(now)

    def tick(self, now: float) -> None:
        late = not 0 <= now - self._ticked_at <= STALE
        self._ticked_at = now
        reading = self.backend.read(now)
        if self._target and late:
            self.stop("The computer is overloaded, or its clock jumped.", now)
        if not self._latch and not now - reading.stamp <= STALE:
            self.stop("The robot no longer reports its joints.", now)
        if (lagging := self._guard.lagging(self._command, reading.pose)).any():
            # Give way to whatever is in the way, rather than push against it.
            self._command = np.where(lagging & np.isfinite(reading.pose), reading.pose, self._command)
            self.stop(f"The joint {self._names[lagging.argmax()]} does not follow its commands.", now)
        if self._target:
            self._advance(self._target, now)
        self.send("joint_states", Joints(reading.stamp, self._names, reading.pose))
        for name in reading.touched:
            self.tell("events", "touched", now, self._instruction, object=name)
        if reading.world and not 0 <= now - self._drawn_at < _DRAWING_PERIOD:
            self._drawn_at = now
            self.send("world", reading.world)
        if not 0 <= now - self._reported_at < _HEARTBEAT:
            self._report(now)

    def notice(self, now: float) -> str:
        return f"Latched until `resume`: {self._latch}" if self._latch else ""

    def close(self, now: float) -> None:
        if self._target:
            self.stop("linkbot is shutting down.", now)

    def _admit(self, target: JointTarget, now: float) -> Motion:
        if not abs(now - target.stamp) <= STALE:
            raise RefusalError("A motion came with an old stamp; check that the computers' clocks agree.")
        motion = self._guard.whole_body(target.motion, self._command)
        self._guard.check_limits(motion)
        if np.abs(motion.poses[0] - self._command).max() > _LARGEST_JUMP:
            raise RefusalError("A motion did not start where the arm is.")
        return motion

    def _advance(self, target: JointTarget, now: float) -> None:
        age = now - target.stamp
        if age > STALE and not (target.final and target.motion.times[-1] <= STALE):
            self.stop("The motion's commands no longer arrive.", now)
            return
        # A command is where the arm should be when the next one is due.
        wanted = target.motion.at(np.array([age + self.period]))[0]
        try:
            self._command = self._guard.step(self._command, wanted, now - self._commanded_at)
        except RefusalError as refusal:
            self.stop(str(refusal), now)
            return
        self._commanded_at = now
        self._drive(now)
        if target.final and age >= target.motion.times[-1]:
            if np.abs(wanted - self._command).max() <= _ARRIVED:
                self._arrived = target.owner
                self._release()
                self._report(now)
            elif age > 2 * STALE:
                self.stop("The motion ends where the arm may not go.", now)

    def _drive(self, now: float) -> None:
        self.backend.command(self._command)
        self.send("joint_commands", Joints(now, self._names, self._command))

    def _release(self) -> None:
        if self._target:
            self._ended.append(self._target.owner)
        self._target = None

    def _report(self, now: float, declined: str = "") -> None:
        self._reported_at = now
        state = "latched" if self._latch else "moving" if self._target else "free"
        self.tell("arm", state, now, reason=self._latch, arrived=self._arrived, declined=declined)
