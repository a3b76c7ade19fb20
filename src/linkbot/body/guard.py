"""The limits that every motion and every command must keep."""

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Table
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError

# No command moves a joint further than its top speed allows in this time, however late it is.
LONGEST_STEP = 0.04
# Radians between the poses of a rehearsal that are checked for clearance.
_CHECK_SPACING = 0.02
_ROUNDING = 1e-6


class Guard:
    """Poses hold every joint of the robot, in the order of its description."""

    def __init__(self, robot: Robot, table: Table) -> None:
        self.robot = robot
        self.kinematics = Kinematics(robot, table)
        self.low, self.high = np.array([joint.range for joint in robot.joints]).T
        self.speed = np.minimum([joint.speed for joint in robot.joints], robot.limits.speed)
        self._weights, self._least, self._most = robot.coupled_limits()
        self._grips = np.isin(range(len(robot.joints)), robot.gripper_columns)

    def whole_body(self, motion: Motion, pose: Floats) -> Motion:
        """The same motion for every joint: those that it does not name stay as in `pose`."""
        poses = np.tile(pose, (len(motion.times), 1))
        poses[:, self.robot.columns(motion.joints)] = motion.poses
        return Motion(self.robot.joint_names, motion.times, poses)

    def check_limits(self, motion: Motion) -> None:
        if not (np.isfinite(motion.poses).all() and np.isfinite(motion.times).all()):
            raise RefusalError("The motion holds a value that is not a number.")
        if len(motion.times) == 0 or (np.diff(motion.times) <= 0).any():
            raise RefusalError("The motion's times do not run forwards.")
        # A joint that starts beyond its limit, as a limp one can, may stay there or come back.
        low, high = np.minimum(self.low, motion.poses[0]), np.maximum(self.high, motion.poses[0])
        self._refuse(
            (motion.poses < low - _ROUNDING) | (motion.poses > high + _ROUNDING), "go past its limit"
        )
        self._check_couplings(motion.poses, motion.poses[0])
        steps = np.abs(np.diff(motion.poses, axis=0))
        self._refuse(steps > np.diff(motion.times)[:, None] * self.speed + _ROUNDING, "move too fast")

    def check_motion(self, motion: Motion) -> None:
        """Refuse, before it starts, a motion that would be cut short on its way."""
        self.check_limits(motion)
        travel = np.concatenate([[0], np.abs(np.diff(motion.poses, axis=0)).max(axis=1).cumsum()])
        marks = np.union1d(np.arange(0, travel[-1], _CHECK_SPACING), travel)
        near = self.kinematics.intrusions(motion.poses[0])
        for pose in motion.at(np.interp(marks, travel, motion.times)):
            near = self._check_clearance(pose, near)

    def step(self, last: Floats, wanted: Floats, elapsed: float) -> Floats:
        """The command that may follow `last` on the way to `wanted`."""
        if not np.isfinite(wanted).all():
            raise RefusalError("The motion holds a value that is not a number.")
        way = np.clip(wanted, np.minimum(self.low, last), np.maximum(self.high, last)) - last
        allowed = self.speed * min(max(elapsed, 0), LONGEST_STEP)
        # All joints slow down together, so that the hand stays on its path.
        command: Floats = last + way * min(1, (allowed / np.maximum(np.abs(way), 1e-12)).min())
        self._check_couplings(command[None], last)
        if self.kinematics.intrusions(command):
            self._check_clearance(command, self.kinematics.intrusions(last))
        return command

    def lagging(self, command: Floats, measured: Floats) -> np.ndarray:
        """Which joints do not follow their command. A gripper may be kept from closing by what it holds."""
        gripping = self._grips & np.isfinite(measured) & (measured < command)
        return ~((np.abs(command - measured) <= self.robot.limits.tracking) | gripping)

    def _check_couplings(self, poses: Floats, start: Floats) -> None:
        """As with a single joint, a sum that starts beyond its limit may stay there or come back."""
        sums, first = poses @ self._weights.T, self._weights @ start
        low, high = np.minimum(self._least, first), np.maximum(self._most, first)
        if (faults := (sums < low - _ROUNDING) | (sums > high + _ROUNDING)).any():
            name = self.robot.couplings[np.argwhere(faults)[0, 1]].name
            raise RefusalError(f"The {name} would go past its limit.")

    def _check_clearance(
        self, pose: Floats, before: dict[tuple[str, str], float]
    ) -> dict[tuple[str, str], float]:
        """Parts that are too near already may only move apart."""
        near = self.kinematics.intrusions(pose)
        for pair, gap in near.items():
            if gap < before.get(pair, np.inf):
                first, second = (part.replace("_", " ") for part in pair)
                raise RefusalError(f"The {first} would come too close to the {second}.")
        return near

    def _refuse(self, faults: np.ndarray, what: str) -> None:
        if faults.any():
            raise RefusalError(f"The joint {self.robot.joint_names[np.argwhere(faults)[0, 1]]} would {what}.")
