"""The only way to the motors. Every command passes the guard here, and stop is served here."""

import math
import uuid
from typing import Literal

import numpy as np

from linkbot.backends.backend import Backend, Reading
from linkbot.backends.follower import PERIOD, STALE, Follower
from linkbot.backends.parking import parking_motion
from linkbot.backends.senses import STIRRED, Senses
from linkbot.body.guard import Guard
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.sensing import Joints, JointTarget

WARNING = 3.0  # seconds between the warning that the motors go stiff, and their doing so
IDLE = 300.0  # seconds after which a real robot parks its arms

_LONGEST_WAKING = 30.0
_PARKING = "parking"
_HEARTBEAT = 0.2
_DRAWING_PERIOD = 0.039
_TWIN_GONE = 1.0  # seconds
_LATE_READING = 0.12  # seconds, in which a fast joint moves by its whole tracking limit
_SLOW_LINK = "The robot reports its joints too late. Check the link to it."
_LETTING_GO = "Hold my arms: they go limp when you resume."

# free: a motion may take the arms. limp: a hand guides them. warning, engaging: they are about to be stiff.
State = Literal["free", "latched", "limp", "warning", "engaging"]


class Bridge(Part):
    period = PERIOD

    def __init__(self, send: Send, backend: Backend, guard: Guard, now: float, real: bool = False) -> None:
        super().__init__(send)
        self.writes = ("joint_states", "joint_commands", "world", "arm", "events", *backend.writes)
        self.backend, self._guard, self._real = backend, guard, real
        if backend.ranges:
            guard.low = np.maximum(guard.low, backend.ranges[0])
            guard.high = np.minimum(guard.high, backend.ranges[1])
        self._names = guard.robot.joint_names
        self._senses = Senses(guard, backend.read(now), now)
        self._follower = Follower(guard, self._reading.pose)
        self._anchored = False  # the motors are stiff, and known to be at the follower's command
        self._offered_at = math.inf  # since when the user has been told that tired arms will go limp
        self._name = uuid.uuid4().hex[:8]
        self._shared = (-math.inf, self._reading.pose)  # the last joint state that went out, and when
        self._ticked_at = self._since = self._used_at = now
        self._reported_at = self._drawn_at = self._twin_at = -math.inf
        self._state: State = "latched" if real else "free" if self._reading.engaged else "warning"
        self._reason = backend.greeting if real else ""  # why it is latched, or parking
        self._instruction = 0
        # Set from each engaging until the next motion, so that the arms are brought to rest once.
        self._unsettled = ""
        self._fresh_start = real

    def stop(self, reason: str, now: float) -> None:
        """Hold the last command, grip included, until `resume`. Limp arms stay limp."""
        if self._state == "engaging" or (self._state == "free" and self._anchored):
            self._hold(now)
        self._follower.end()
        if self._state != "latched":
            self._reason = reason
            self.tell("events", "stopped", now, self._instruction, reason=reason)
            self._enter("latched", now)

    def resume(self, now: float) -> None:
        if self._state not in ("latched", "limp"):
            return
        self._follower.end()
        if obstacle := self._obstacle(now) or self._reading.tired:
            if not self._anchored or self._offered_at == math.inf:
                self._reason = obstacle
            elif now - self._offered_at >= WARNING:
                self.backend.relax()
                self._reason = obstacle
            self._enter("latched", now)
        else:
            self._reason, self._used_at = "", now
            self._enter("free" if self._anchored and not self._fresh_start else "warning", now)

    def recover(self, now: float) -> None:
        """The bridge that died may have been latched, and the core may still be sending a motion."""
        reason = f"My link to the robot had to start again. {self._reason}".strip()
        self.stop(reason, now)
        self._reason = reason

    def on_arm(self, arm: Event, now: float) -> None:
        """The launcher refuses a twin on this machine, but with --discovery subnet one may run on another."""
        if arm["bridge"] not in ("", self._name):
            self._twin_at = now

    def on_latch(self, request: Event, now: float) -> None:
        if request.kind == "stop":
            self.stop(request["reason"] or "I was told to.", now)
        elif request.kind == "resume" or (request.kind == "stiffen" and self._state == "limp"):
            self.resume(now)
        elif request.kind == "relax" and self._idle and self.backend.can_relax:
            self.backend.relax()
            self._enter("limp", now)

    def on_joint_target(self, target: JointTarget, now: float) -> None:
        self._mind_lateness(now)
        running = self._follower.target
        if self._follower.ignores(target):
            return
        sent_too_early = now - STALE <= target.stamp < self._since
        free = self._state == "free" and self._anchored
        if not free or sent_too_early or (running and running.owner != target.owner):
            self._follower.bar(target)
            self._report(now, declined=target.owner)
            return
        self._instruction = target.instruction
        try:
            self._follower.admit(target, now)
        except LinkbotError as refusal:
            self._follower.bar(target)
            self.stop(str(refusal), now)
            return
        if running is None:
            self._unsettled = ""
            self._advance(now)
            if self._state == "free":
                self.tell("events", "moving", now, target.instruction)
                self._report(now)

    def tick(self, now: float) -> None:
        reading = self.backend.read(now)
        self._senses.take(reading, now)
        self._mind_lateness(now)
        self._ticked_at = now
        self._watch(now)
        if self._follower.target:
            self._advance(now)
        elif self._real and self._idle and (reading.tired or now - self._used_at > IDLE):
            self._park(reading.tired or "I rest my arms, since nobody needs them.", now)
        self._share(reading, now)
        for name in reading.touched:
            self.tell("events", "touched", now, self._instruction, object=name)
        if reading.world and not 0 <= now - self._drawn_at < _DRAWING_PERIOD:
            self._drawn_at = now
            self.send("world", reading.world)
        if not 0 <= now - self._reported_at < _HEARTBEAT:
            self._report(now)

    def notice(self, now: float) -> str:
        latch = f"Latched until `resume`: {self._reason}" if self.latched else ""
        return f"{latch} {self.backend.notice(now)}".strip()

    def wind_down(self, now: float) -> bool:
        if self._follower.target and self._follower.target.owner.startswith(_PARKING):
            return True
        if self._real and self._idle:
            self._park("linkbot is shutting down.", now)
        elif not self._idle:
            self.stop("linkbot is shutting down.", now)
        return self._follower.target is not None

    def close(self, now: float) -> None:
        if self._follower.target:
            self.stop("linkbot is shutting down.", now)
        self.backend.close()

    @property
    def latched(self) -> bool:
        return self._state == "latched"

    @property
    def _reading(self) -> Reading:
        return self._senses.reading

    @property
    def _idle(self) -> bool:
        return self._state == "free" and self._follower.target is None

    def _obstacle(self, now: float) -> str:
        if now - self._twin_at < _TWIN_GONE:
            return "Another linkbot runs under my namespace. End it, or give it another."
        return self._reading.halt or self._senses.doubt

    def _mind_lateness(self, now: float) -> None:
        if self._follower.target and not 0 <= now - self._ticked_at <= STALE:
            self.stop("I was held up: the computer is overloaded, or was asleep.", now)

    def _watch(self, now: float) -> None:
        """Compare the robot with what is expected of it."""
        reading, follower, senses = self._reading, self._follower, self._senses
        self._anchored &= reading.engaged and self._state in ("free", "latched")
        if self._state != "latched" and (obstacle := self._obstacle(now)):
            self.stop(obstacle, now)
        if self._state == "free" and not reading.engaged:
            self.stop("My motors have gone limp.", now)
        if not self._anchored and senses.steady:
            follower.adopt(reading.pose)
            self._anchored = reading.engaged
        if self._state == "latched" and self._anchored:
            self._mind_held_arms(now)
        elif self._state == "free" and self._anchored:
            if (lagging := self._guard.lagging(follower.command, reading.pose)).any():
                blocked = f"The joint {self._names[lagging.argmax()]} does not follow its commands."
                self.stop(_SLOW_LINK if now - reading.stamp > _LATE_READING else blocked, now)
                follower.loosen(lagging, now)
        elif self._state == "warning" and now - self._since >= WARNING and senses.steady:
            self.backend.engage()
            self._enter("engaging", now)
        elif self._state == "engaging" and self._anchored:
            self._unsettled, self._fresh_start, self._used_at = f"{now:.3f}", False, now
            self._enter("free", now)
        elif self._state == "engaging" and now - self._since > _LONGEST_WAKING:
            self.stop("My motors did not come on.", now)

    def _mind_held_arms(self, now: float) -> None:
        reading = self._reading
        # A reading from before the hold only shows where the arm has been.
        current = reading.stamp > self._since and not self._obstacle(now)
        if current and self._follower.give_way(reading.pose, now):
            self._hold(now)
        # Held arms never move unasked, but stiff ones never cool.
        if reading.tired and self.backend.can_relax and not self._obstacle(now):
            self._reason, self._offered_at = f"{reading.tired} {_LETTING_GO}", min(self._offered_at, now)
        else:
            self._reason, self._offered_at = self._reason.removesuffix(f" {_LETTING_GO}"), math.inf

    def _hold(self, now: float) -> None:
        self.backend.hold(self._follower.command)
        self.send("joint_commands", Joints(now, self._names, self._follower.command))

    def _share(self, reading: Reading, now: float) -> None:
        """Each message wakes several nodes, so a real robot that stands still sends few."""
        shared_at, pose = self._shared
        resting = self._real and (self._idle or self.latched) and now - shared_at < _HEARTBEAT
        if not (resting and np.abs(reading.pose - pose).max() < STIRRED):
            self._shared = (now, reading.pose)
            self.send("joint_states", Joints(reading.stamp, self._names, reading.pose))

    def _advance(self, now: float) -> None:
        follower = self._follower
        try:
            follower.step(now)
        except LinkbotError as refusal:
            self.stop(str(refusal), now)
            return
        self._used_at = now
        self.backend.command(follower.command)
        self.send("joint_commands", Joints(now, self._names, follower.command))
        if follower.target is None and follower.arrived.startswith(_PARKING):
            self.backend.relax()
            self._enter("latched", now)
        elif follower.target is None:
            self._report(now)

    def _park(self, reason: str, now: float) -> None:
        """Lower the arms and relax them, or else hold them."""
        if not self.backend.can_relax:
            self.stop(reason, now)
            return
        try:
            motion = parking_motion(self._guard, self._follower.command)
            self._follower.admit(JointTarget(now, 0, f"{_PARKING}/{now}", motion, True), now, streamed=False)
        except LinkbotError:
            self.stop(reason, now)
            return
        self._reason = reason
        self._report(now)

    def _enter(self, state: State, now: float) -> None:
        self._offered_at = self._offered_at if state == "latched" else math.inf
        self._state, self._since = state, now
        self._report(now)

    def _report(self, now: float, declined: str = "") -> None:
        self._reported_at = now
        target = self._follower.target
        busy = target and (_PARKING if target.owner.startswith(_PARKING) else "moving")
        self.tell(
            "arm",
            busy or self._state,
            now,
            reason=self._reason,
            arrived=self._follower.arrived,
            declined=declined,
            unsettled=self._unsettled,
            bridge=self._name,
            can_relax="yes" * self.backend.can_relax,
        )
