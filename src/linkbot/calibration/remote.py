"""The robot as calibration uses it, through the bridge: its head turns, and its arms never move."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.paths import through
from linkbot.calibration.user import UNCHANGED, MeasurementError, User
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.sensing import Joints, JointTarget, Picture

# Lets up to so many seconds pass, with messages and ticks. True if the condition came true first.
Run = Callable[[float, Callable[[], object]], bool]

_HEAD_SPEED = 0.3  # radians a second, on average
_FEELING = 0.5  # seconds
_SETTLING = 0.8  # for the neck, and the camera's exposure
_PATIENCE = 10.0
_LONGEST_WAKING = 60.0


def head_joints(robot: Robot) -> list[str]:
    """The joints that turn the camera and carry no arm."""
    follows = {joint.name: joint.follows for joint in robot.joints}

    def chain(link: str) -> list[str]:
        return [*chain(follows[link]), link] if link in follows else []

    carrying = {link for arm in robot.arms.values() for link in chain(arm.joints[0])}
    return [link for link in chain(robot.camera.link) if link not in carrying]


class Remote(Part):
    """The bridge is never left free: it might park the arms, over a table that it does not know yet."""

    writes = ("latch", "joint_target")
    period = 0.1

    def __init__(self, send: Send, clock: Callable[[], float], run: Run, robot: Robot, user: User) -> None:
        super().__init__(send)
        self.robot, self._clock, self._run, self._user = robot, clock, run, user
        self._arm = Event(0, "")
        self._joints: Joints | None = None
        self._felt: list[Floats] | None = None
        self._picture: tuple[float, Picture] | None = None
        self._turn: JointTarget | None = None
        self._turns = itertools.count()

    @property
    def connected(self) -> bool:
        return bool(self._arm.kind and self._joints)

    def on_arm(self, arm: Event, now: float) -> None:
        self._arm = arm

    def on_joint_states(self, joints: Joints, now: float) -> None:
        # While the link is down, the bridge repeats the last reading.
        fresh = self._joints is None or joints.stamp != self._joints.stamp
        self._joints = joints
        if fresh and (felt := self._felt) is not None and np.isfinite(joints.angles).all():
            felt.append(joints.angles)

    def on_image(self, picture: Picture, now: float) -> None:
        self._picture = now, picture

    def tick(self, now: float) -> None:
        if turn := self._turn:
            whole, elapsed = turn.motion, now - turn.stamp
            times = np.concatenate([[elapsed], whole.times[whole.times > elapsed + 1e-3]])
            rest = Motion(whole.joints, times - elapsed, whole.at(times))
            self.send("joint_target", JointTarget(now, 0, turn.owner, rest, True))

    def feel(self) -> Floats:
        """The poses that the robot reports in the next moment."""
        felt: list[Floats] = []
        self._felt = felt
        self._run(_FEELING, lambda: False)
        self._run(_PATIENCE, lambda: len(felt) >= 3)
        self._felt = None
        if len(felt) < 3:
            raise MeasurementError("The robot no longer reports its joints; check its link.")
        return np.array(felt)

    def look(self) -> tuple[np.ndarray, Floats]:
        """A new picture, and the pose in which it was taken."""
        pose, since = self.feel().mean(axis=0), self._clock()
        if not self._run(_PATIENCE, lambda: self._picture and self._picture[0] > since):
            raise MeasurementError("No picture comes from the camera; `linkbot doctor` tells why.")
        assert self._picture
        return self._picture[1].rgb, pose

    def relax(self) -> None:
        """Leave the arms limp, and the rest of the robot stiff."""
        while self._arm.kind != "limp":
            self._stiffen()
            self._request("relax", lambda: self._arm.kind != "free")

    def turn_head(self, angles: Mapping[str, float]) -> None:
        """Slowly. Afterwards the arms are limp again, or held where they cannot be."""
        self._stiffen()
        names, goal = tuple(angles), np.array(list(angles.values()))
        start = self.feel()[-1][self.robot.columns(names)]
        seconds = max(0.5, np.abs(goal - start).max() / _HEAD_SPEED)
        owner = f"calibration/{next(self._turns)}"
        motion = through(names, [0, seconds], [start, goal], 0.1)
        self._turn = JointTarget(self._clock(), 0, owner, motion, True)
        self._run(seconds + _PATIENCE, lambda: self._arm["arrived"] == owner or self._arm.kind == "latched")
        self._turn, arm = None, self._arm
        if arm.kind == "free" and arm["can_relax"]:
            self._request("relax", lambda: self._arm.kind != "free")
        self.halt()
        if arm["arrived"] != owner:
            raise MeasurementError(f"The head did not turn. {arm['reason']}".strip())
        self._run(_SETTLING, lambda: False)

    def halt(self) -> None:
        self._turn = None
        if self._arm.kind not in ("latched", "limp"):
            self._request("stop", lambda: self._arm.kind == "latched")

    def _stiffen(self) -> None:
        while self._arm.kind != "free":
            if self._arm.kind == "latched":
                self._user.tell(f'The robot says: "{self._arm["reason"]}"')
            if not self._user.agrees("Let go of the robot. May its motors go stiff, 3 s from now?", False):
                raise LinkbotError(f"The robot cannot be measured with its motors off. {UNCHANGED}")
            if self._request("resume", lambda: self._arm.kind not in ("latched", "limp")):
                self._run(_LONGEST_WAKING, lambda: self._arm.kind in ("free", "latched"))

    def _request(self, kind: str, answered: Callable[[], object]) -> bool:
        self.send("latch", Event(self._clock(), kind, fields={"reason": "I hold still to be calibrated."}))
        return self._run(3.0, answered)
