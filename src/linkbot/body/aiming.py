"""The field's scripted motions: looking around for the goal, and turning to where it is thought to be."""

import itertools

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.field import FINGERS, GOAL
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.body.paths import through
from linkbot.body.skills import Skills
from linkbot.values.episode import Floats, pose_gap
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Predicate
from linkbot.values.situation import Plan, Situation

SEARCH, AIM, KEEP_AIMING = "search", "aim", "keep_aiming"

_SPEED = 0.6  # radians a second, on average
_SHORTEST = 0.04  # seconds
_SQUEEZE = 0.2  # radians by which the ball keeps the fingers from their rest
_SETTLING = 0.6  # seconds, for the servos and for the last images
_SWEEP = 0.6  # radians to each side, of both torso and neck
_MARGIN = 0.03  # radians short of a joint's limit


class FieldSkills(Skills):
    def __init__(self, robot: Robot, layout: Layout) -> None:
        super().__init__(robot, layout)
        self.names = (SEARCH, AIM, KEEP_AIMING)
        self._field_guard = Guard(robot, layout.table)
        self._torso, self._neck = robot.columns(["torso_yaw", "neck_yaw"])
        self._fingers = np.isin(robot.joint_names, FINGERS)

    def plan(self, predicate: Predicate, situation: Situation) -> Plan:
        if predicate.name not in self.names:
            raise RefusalError("I have no such skill.")
        if predicate.name == SEARCH:
            return self._through(situation, [self._turned(side, side) for side in (-_SWEEP, _SWEEP, 0)])
        goal = next((thing for thing in situation.objects if thing.name == GOAL), None)
        if goal is None:
            raise RefusalError("I have not seen the goal.")
        shares = (0.5,) if predicate.name == AIM else (0.5, 0, 1, 0.5)
        return self._through(situation, [self._facing(np.array(goal.position), share) for share in shares])

    def plan_rest(self, situation: Situation) -> Plan:
        return self._through(situation, [self._field_guard.robot.rest_pose], settling=_SHORTEST)

    def _turned(self, torso: float, neck: float) -> Floats:
        """Both to the left, though the torso's axis points down."""
        pose = self._field_guard.robot.rest_pose
        pose[[self._torso, self._neck]] = -torso, neck
        return pose

    def _facing(self, goal: Floats, share: float) -> Floats:
        """The camera points at the goal. The torso is as far right (0) or left (1) as that allows."""
        guard, heading = self._field_guard, float(np.arctan2(goal[1], goal[0]))
        torso_reach, neck_reach = guard.high[[self._torso, self._neck]] - _MARGIN
        for _ in range(3):  # the camera is off the axes, so it moves as it turns
            ends = np.clip([heading - neck_reach, heading + neck_reach], -torso_reach, torso_reach)
            torso = float(np.interp(share, (0, 1), ends))
            pose = self._turned(torso, heading - torso)
            x, y, _ = goal - guard.kinematics.camera(pose)[0]
            heading = float(np.arctan2(y, x))
        return pose

    def _through(self, situation: Situation, poses: list[Floats], settling: float = _SETTLING) -> Plan:
        rest = self._field_guard.robot.rest_pose
        gripping = self._fingers & (np.abs(situation.pose - rest) < _SQUEEZE)
        poses = [np.where(gripping, rest, situation.pose), *poses]
        legs = [max(_SHORTEST, pose_gap(*pair) / _SPEED) for pair in itertools.pairwise(poses)]
        times = np.cumsum([0, *legs, settling]).tolist()
        motion = through(self._field_guard.robot.joint_names, times, [*poses, poses[-1]], 0.05)
        self._field_guard.check_motion(motion)
        return Plan(motion, Situation(poses[-1], situation.objects))
