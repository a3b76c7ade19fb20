"""Rehearsal: from predicates to motions that the guard will let through."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from linkbot.body.guard import Guard
from linkbot.body.paths import through
from linkbot.body.skills import Skills
from linkbot.cores.learned import LearnedMotions
from linkbot.storage.demonstrations import read_motion
from linkbot.values.episode import Floats, Motion, pose_gap
from linkbot.values.meaning import Predicate
from linkbot.values.situation import Plan, Situation

# Radians within which the arms count as being in a pose.
_THERE = 0.03
_SHOWN_STEP = 0.05  # seconds
_SHOWN_MARGIN = 0.04  # radians
_SHOWN_PACE = 0.7  # of the guard's top speed
_APPROACH_SPEED = 0.4  # radians a second, on average


class Planner:
    def __init__(self, learned: LearnedMotions | None, skills: Skills, guard: Guard) -> None:
        self.learned, self.guard = learned, guard
        self._skills = skills

    def plan(self, predicate: Predicate, situation: Situation) -> Plan:
        """Raises RefusalError where the motion is impossible or unsafe."""
        words = (predicate.name, *predicate.arguments)
        if not (self.learned and self.learned.knows(words)):
            return self._skills.plan(predicate, situation)
        return self._from_here(self.learned.motion(words, situation.objects), situation)

    def plan_replay(self, file: Path, situation: Situation) -> Plan:
        return self._from_here(
            self.guard.whole_body(read_motion(file), self.guard.robot.rest_pose), situation
        )

    def tame(self, shown: Motion) -> Motion:
        """What a hand showed, slowed and kept off the joint limits, so that a learned copy passes the guard.

        Raises RefusalError if it comes too close to the table or the body.
        """
        guard, columns = self.guard, self.guard.robot.columns(shown.joints)
        poses = shown.at(np.arange(0, shown.duration + _SHOWN_STEP, _SHOWN_STEP))
        poses = np.clip(poses, guard.low[columns] + _SHOWN_MARGIN, guard.high[columns] - _SHOWN_MARGIN)
        needed = (np.abs(np.diff(poses, axis=0)) / (_SHOWN_PACE * guard.speed[columns])).max(axis=1)
        motion = Motion(shown.joints, np.concatenate([[0], np.maximum(needed, _SHOWN_STEP).cumsum()]), poses)
        guard.check_motion(guard.whole_body(motion, guard.robot.rest_pose))
        return motion

    def plan_rest(self, situation: Situation) -> Plan:
        return self._skills.plan_rest(situation)

    def rehearse(self, predicates: Iterable[Predicate], situation: Situation) -> list[Plan]:
        """Each action from where the last would leave off."""
        plans = []
        for predicate in predicates:
            plans.append(self.plan(predicate, situation))
            situation = plans[-1].after
        return plans

    def _from_here(self, motion: Motion, situation: Situation) -> Plan:
        motion = joined([*self._approach(situation, motion.poses[0]), motion])
        self.guard.check_motion(motion)
        return Plan(motion, replace(situation, pose=motion.poses[-1]))

    def _approach(self, situation: Situation, start: Floats) -> list[Motion]:
        """The slow way to a learned motion's start: after a stop, or for a model with its own rest pose."""
        legs, pose = [], situation.pose
        if pose_gap(pose, start) > _THERE and pose_gap(pose, self.guard.robot.rest_pose) > _THERE:
            legs.append(self._skills.plan_rest(situation).motion)
            pose = legs[-1].poses[-1]
        if (distance := pose_gap(pose, start)) > _THERE:
            seconds = max(0.5, distance / _APPROACH_SPEED)
            legs.append(through(self.guard.robot.joint_names, [0, seconds], [pose, start], 0.1))
        return legs


def joined(legs: list[Motion]) -> Motion:
    times, poses = [legs[0].times], [legs[0].poses]
    for leg in legs[1:]:
        if len(leg.times) > 1:
            times.append(times[-1][-1] + leg.times[1:])
            poses.append(leg.poses[1:])
    return Motion(legs[0].joints, np.concatenate(times), np.concatenate(poses))
