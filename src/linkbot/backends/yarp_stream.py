"""Feeds iCub's direct position mode, which limits no step by itself. It runs in the relay: see `relay`."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from linkbot.backends.yarp_boards import Boards

STEP = 0.01  # seconds; the rate that the mode is made for
LONGEST_STEP = 0.02  # no command moves an axis further than its top speed allows in this time
SETTLING_SPEED = 30.0  # degrees a second
# Seconds without news from a board. Commands pause first, so that few can wait in a broken link.
# The link counts as lost just before the bridge finds its readings stale.
PAUSED, LOST = 0.1, 0.4

_PRIMING, _PRIMING_GAP = 0.3, 0.09
_LONGEST_SWITCH = 2.0

# priming: the boards are told the measured pose, since some jump to their last reference on a switch.
# settling: the eyes, and the axes of the hands that no joint is read from, go slowly to their places.
State = Literal["off", "priming", "switching", "settling", "on"]


class Stream:
    """Angles are in degrees. Whatever goes wrong turns it off, and only `engage` turns it on."""

    def __init__(self, boards: Boards, axes: Sequence[str], speed: float, tick: float) -> None:
        self.boards, self._axes, self._speed, self._tick = boards, axes, speed, tick
        self.state: State = "off"
        self.heard_at = self._stepped_at = self._sent_at = self._since = self._due = -math.inf
        self._sent: dict[str, float] = {}
        self._goal: dict[str, float] = {}

    def halt(self, now: float) -> str:
        if now - self.heard_at > LOST:
            return "I have lost the link to my motors."
        faulty = (axis for axis in self._axes if self.boards.modes[axis] == "fault")
        return next(
            (f"The motor {axis} has a fault, which you can clear in yarpmotorgui." for axis in faulty), ""
        )

    def engage(self, places: Mapping[str, float], now: float) -> None:
        if self.state == "off":
            self._goal = dict(places)
            self._enter("priming", now)

    def command(self, angles: Mapping[str, float], now: float) -> None:
        if self.state == "on":
            self._aim(angles)
            self._due = now + self._tick - STEP

    def hold(self, angles: Mapping[str, float], now: float) -> None:
        if self.state == "on":
            # Over a silent link the arm is behind its commands, and must not catch up afterwards.
            self.command(self._sent if now - self.heard_at > PAUSED else angles, now)
        else:
            self._enter("off", now)

    def step(self, now: float) -> None:
        elapsed, self._stepped_at = now - self._stepped_at, now
        self.heard_at = self.boards.read(now)
        direct = all(self.boards.modes[axis] == "direct" for axis in self._axes)
        if self.halt(now) or elapsed > LOST or (self.state in ("settling", "on") and not direct):
            self._enter("off", now)
        if self.state == "off" or now - self.heard_at > PAUSED:
            return
        if self.state in ("priming", "switching"):
            self._take_over(direct, now)
            return
        way = {axis: goal - self._sent[axis] for axis, goal in self._goal.items()}
        speed = self._speed if self.state == "on" else SETTLING_SPEED
        allowed = speed * min(elapsed, LONGEST_STEP)
        # All axes slow down together, so that the hand stays on its path.
        share = min(allowed / max(*map(abs, way.values()), 1e-9), STEP / (STEP + max(self._due - now, 0)), 1)
        self._sent = {axis: self._sent[axis] + share * way[axis] for axis in way}
        # Also at rest, since a packet can be lost.
        self.boards.send(self._sent)
        if self.state == "settling" and share == 1:
            self._enter("on", now)

    def release(self) -> None:
        """Leave the axes stiff where they are, in the mode that other programs expect."""
        self.boards.switch([axis for axis in self._sent if self.boards.modes[axis] == "direct"], "position")

    def _take_over(self, direct: bool, now: float) -> None:
        if self.state == "switching" and direct:
            self._aim(self._sent | self._goal)
            self._enter("settling", now)
        elif self.state == "switching":
            if now - self._since > _LONGEST_SWITCH:
                self._enter("off", now)
        elif now - self._sent_at >= _PRIMING_GAP:
            self._sent, self._sent_at = {axis: self.boards.angles[axis] for axis in self._axes}, now
            self.boards.send(self._sent)
            if now - self._since >= _PRIMING:
                self.boards.switch(self._axes, "direct")
                self._enter("switching", now)

    def _aim(self, angles: Mapping[str, float]) -> None:
        """An axis that starts beyond its limit may stay there or come back."""
        self._goal = {}
        for axis, sent in self._sent.items():
            low, high = self.boards.limits[axis]
            self._goal[axis] = min(max(angles[axis], min(low, sent)), max(high, sent))

    def _enter(self, state: State, now: float) -> None:
        self.state, self._since = state, now
