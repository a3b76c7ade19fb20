"""The latest motion: as the core rehearsed it, and as the joints then went."""

from dataclasses import dataclass, field

import numpy as np

from linkbot.values.episode import Floats, Motion
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import JointTarget

_SAME_TIME = 1e-3  # seconds
_AFTERMATH = 0.3
_READING_STEP = 0.075
_STILL = 0.05  # radians

Knot = tuple[float, Floats]


@dataclass(eq=False)
class Course:
    """One action. Times count from its start, and poses hold the joints that the core drives."""

    owner: str
    instruction: int
    rank: int  # among its instruction's actions
    objects: tuple[SceneObject, ...]  # in sight at its start
    joints: tuple[str, ...]
    start: float
    planned: list[Knot] = field(default_factory=list)
    measured: list[Knot] = field(default_factory=list)

    def plan(self, target: JointTarget) -> None:
        """A stretch replaces what is left of the last. A later one starts between two rehearsed poses."""
        since, motion = target.stamp - self.start, target.motion
        if motion.joints == self.joints:
            past = [knot for knot in self.planned if knot[0] <= since + _SAME_TIME]
            self.planned = past + list(zip(since + motion.times, motion.poses, strict=True))[bool(past) :]

    def measure(self, stamp: float, pose: Floats) -> None:
        time = stamp - self.start
        due = self.measured[-1][0] + _READING_STEP if self.measured else 0
        if due <= time <= self.planned[-1][0] + _AFTERMATH:
            self.measured = [*self.measured, (time, pose)]

    @property
    def reached(self) -> float:
        """How far the motion has come, in seconds."""
        return self.measured[-1][0] if self.measured else 0.0

    def motion(self, knots: list[Knot]) -> Motion:
        return Motion(
            self.joints, np.array([knot[0] for knot in knots]), np.array([knot[1] for knot in knots])
        )

    def liveliest(self, count: int) -> list[int]:
        """The columns of the joints that move most."""
        reach = np.ptp(self.motion(self.planned).poses, axis=0)
        return sorted(int(column) for column in np.argsort(-reach)[:count] if reach[column] > _STILL)

    def largest_gap(self) -> float:
        """Radians between rehearsed and measured, at the worst joint and moment."""
        if not self.measured:
            return 0.0
        measured = self.motion(self.measured)
        return float(np.abs(self.motion(self.planned).at(measured.times) - measured.poses).max())
