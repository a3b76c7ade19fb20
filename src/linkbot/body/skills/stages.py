"""A skill's plan, with the moments at which sight and touch can still change it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from linkbot.values.episode import Floats, Motion
from linkbot.values.scene import SceneObject
from linkbot.values.situation import Plan, Situation

if TYPE_CHECKING:
    from linkbot.body.skills.route import Route

Kind = Literal["take", "set", "tap", "push"]

_SAME_TIME = 1e-6  # seconds


@dataclass(frozen=True, eq=False)
class Stage:
    """A hand comes straight down: around an object, with one, onto one, or behind one."""

    kind: Kind
    side: str
    thing: SceneObject
    spot: Floats  # where the middle between the fingertips is expected to end
    before: Situation  # as expected when it begins
    above: float  # when it begins
    down: float  # when it is expected to end

    def retimed(self, start: float, factor: float = 1) -> "Stage":
        return replace(self, above=start + factor * self.above, down=start + factor * self.down)


@dataclass(frozen=True, eq=False)
class StagedPlan(Plan):
    stages: tuple[Stage, ...]
    halts: Floats  # the times at which the arms stand still between two sweeps

    def pose(self, time: float) -> Floats:
        pose: Floats = self.motion.at(np.array([time]))[0]
        return pose

    def next_halt(self, time: float) -> float:
        return float(self.halts[self.halts > time + _SAME_TIME].min(initial=self.motion.times[-1]))

    def since(self, time: float) -> "StagedPlan":
        """What is left from one of its halts on."""
        motion, left = self.motion, self.motion.times > time - _SAME_TIME
        return StagedPlan(
            Motion(motion.joints, motion.times[left] - motion.times[left][0], motion.poses[left]),
            self.after,
            tuple(stage.retimed(-time) for stage in self.stages if stage.above > time - _SAME_TIME),
            self.halts[self.halts > time] - time,
        )

    def spliced(self, time: float, sequel: "StagedPlan", slowness: float = 1) -> "StagedPlan":
        """This plan up to `time`, and from there the other, which starts in the pose of that time."""
        motion, kept = self.motion, self.motion.times < time - _SAME_TIME
        times = np.concatenate([motion.times[kept], time + slowness * sequel.motion.times])
        return StagedPlan(
            Motion(motion.joints, times, np.concatenate([motion.poses[kept], sequel.motion.poses])),
            sequel.after,
            tuple(stage.retimed(time, slowness) for stage in sequel.stages),
            np.concatenate([self.halts[self.halts < time], time + slowness * sequel.halts]),
        )


@dataclass(frozen=True, eq=False)
class SkillPlan(StagedPlan):
    """A whole action, with the means to plan it anew on the way."""

    target: str  # the object that it is about
    start: Callable[[Situation], "Route"]
    # From a situation in which the named hand hovers over the objects; or, with no name, from any.
    again: Callable[[Situation, str], StagedPlan]
