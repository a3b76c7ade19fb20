"""Carries out an instruction: rehearses it, then gives the bridge joint targets at each tick."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from linkbot.body.skills.stages import SkillPlan
from linkbot.cores.feedback.attempt import Attempt
from linkbot.cores.feedback.senses import Senses
from linkbot.cores.planner import Planner, joined
from linkbot.motion.cutting import Cutter, returns_home
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.meaning import Predicate, parse_meaning
from linkbot.values.part import Part, Send
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import Joints, JointTarget, Wrench
from linkbot.values.situation import Plan, Situation

TICK = 0.24
_AHEAD = 4 * TICK  # each target reaches as far ahead as the MTRNN predicts
_FRESH = 1.0  # seconds for which an instruction or a joint reading is current
_OVERDUE = 2.0
_BLIND = 3.0  # seconds without a scene
_NOTICEABLY_SLOWER = 1.2
_OUT_OF_TOUCH = "I lost touch with my arms."


@dataclass
class _Job:
    instruction: int
    ordered: float
    waiting: list[Predicate]
    plan: Plan
    owner: str
    started: float
    slowness: float
    attempt: Attempt | None  # while sight and touch may change the plan
    cut_short: bool = False
    failure: str = ""  # why it was cut short, unless the user wished it
    measured: list[tuple[float, Floats]] = field(default_factory=list)


class LanguageCore(Part):
    writes = ("joint_target", "outcome", "demonstration", "imagined")
    period = TICK

    def __init__(
        self,
        send: Send,
        clock: Callable[[], float],
        make_planner: Callable[[], Planner],
        cautious: bool = False,
    ) -> None:
        """A `cautious` core makes its first command at half speed."""
        super().__init__(send)
        self._clock = clock
        self._make_planner, self._cautious = make_planner, cautious
        self._planner = make_planner()
        self._robot = self._planner.guard.robot
        self._joints: Joints | None = None
        self.senses = Senses(self._planner.guard.kinematics)
        self._held: dict[str, SceneObject] = {}
        self._job: _Job | None = None
        self._measured: list[tuple[float, Floats]] = []
        self._latched_at = -math.inf
        self._cutter: Cutter | None = None  # while the arms are limp

    def on_scene(self, scene: Scene, now: float) -> None:
        self.senses.sight.see(scene, moving=self._job is not None)

    def on_left_wrench(self, wrench: Wrench, now: float) -> None:
        self.senses.feel("left", wrench)

    def on_right_wrench(self, wrench: Wrench, now: float) -> None:
        self.senses.feel("right", wrench)

    def on_joint_commands(self, joints: Joints, now: float) -> None:
        self.senses.commanded.add(joints.stamp, joints.angles)

    def on_joint_states(self, joints: Joints, now: float) -> None:
        self._joints = joints
        self.senses.measured.add(joints.stamp, joints.angles)
        if self._job:
            self._job.measured.append((joints.stamp, joints.angles))
            self._correct(self._job, now)
        elif self._cutter:
            self._watch(self._cutter, joints, now)

    def on_instruction(self, order: Event, now: float) -> None:
        if order.kind == "recall":
            self._recall(order, now)
        elif order.kind == "cancel":
            self._cut_short(now)
        elif order.kind == "reload":
            self._planner = self._make_planner()
        else:
            try:
                self._take_up(order, now)
            except LinkbotError as refusal:
                self.tell("outcome", "refused", now, order.instruction, reason=str(refusal))

    def on_arm(self, arm: Event, now: float) -> None:
        self._cutter = (self._cutter or Cutter()) if arm.kind == "limp" else None
        if arm.kind == "latched":
            self._latched_at = arm.stamp
        # A node that has just joined can get old reports after a newer instruction.
        if (job := self._job) is None or arm.stamp < job.ordered:
            return
        if arm.kind in ("latched", "limp"):
            self._end(job, "aborted", now)
        elif arm["declined"] == job.owner:
            self._end(job, "refused", now, reason="My arms are not free.")
        elif arm["arrived"] == job.owner:
            self._arrive(job, now)

    def tick(self, now: float) -> None:
        if (job := self._job) is None:
            return
        if 0 <= now - job.started <= job.plan.motion.times[-1] + _OVERDUE:
            self._send_stretch(job, now)
        else:
            self._end(job, "refused", now, reason=_OUT_OF_TOUCH)

    def fault(self, now: float) -> str:
        fresh = self._joints and now - self._joints.stamp <= _FRESH
        return "" if fresh else "No joint readings arrive on `joint_states`."

    def _take_up(self, order: Event, now: float) -> None:
        if self._job:
            raise RefusalError("I am still moving.")
        if order.stamp < self._latched_at or now - order.stamp > _FRESH:
            raise RefusalError("That reached me too late. Please say it again.")
        situation = self._situation(now)
        if order.kind == "imagine":
            self._imagine(order, situation, now)
            return
        waiting: list[Predicate] = []
        slowness = 1
        if order.kind == "rest":
            plan = self._planner.plan_rest(situation)
        elif order.kind == "replay":
            plan = self._planner.plan_replay(Path(order["file"]), situation)
        else:
            first, *waiting = parse_meaning(order["meaning"]).predicates
            plan = self._planner.rehearse([first, *waiting], situation)[0]
            slowness, self._cautious = 2 if self._cautious else 1, False
        self._start(order.instruction, order.stamp, plan, waiting, slowness)

    def _imagine(self, order: Event, situation: Situation, now: float) -> None:
        plans = self._planner.rehearse(parse_meaning(order["meaning"]).predicates, situation)
        motion = joined([plan.motion for plan in plans])
        self.send("imagined", JointTarget(now, order.instruction, "imagination", motion, True))
        seconds = f"{motion.duration:.1f}"
        self.tell("outcome", "imagined", now, order.instruction, text=order["meaning"], seconds=seconds)

    def _situation(self, now: float) -> Situation:
        if self._joints is None or self.fault(now):
            raise RefusalError("I cannot feel my joints.")
        return Situation(self._joints.angles, self.senses.sight.latest.objects, self._held)

    def _start(
        self, instruction: int, ordered: float, plan: Plan, waiting: list[Predicate], slowness: float
    ) -> None:
        attempt = Attempt(plan, self.senses, slowness, self._remark) if isinstance(plan, SkillPlan) else None
        plan = Plan(replace(plan.motion, times=slowness * plan.motion.times), plan.after)
        # Planning took time, and the motion must start at its beginning.
        now = self._clock()
        self._job = _Job(
            instruction, ordered, waiting, plan, f"core/{uuid.uuid4().hex[:8]}", now, slowness, attempt
        )
        self._send_stretch(self._job, now)

    def _correct(self, job: _Job, now: float) -> None:
        try:
            if job.attempt and job.attempt.step(now - job.started):
                job.plan = job.attempt.course.plan
                self._send_stretch(job, self._clock())
        except RefusalError as refusal:
            job.failure = str(refusal)
            self._cut_short(self._clock())

    def _remark(self, text: str) -> None:
        self.tell("outcome", "remark", self._clock(), text=text)

    def _send_stretch(self, job: _Job, now: float) -> None:
        motion, elapsed = job.plan.motion, now - job.started
        first, last = np.searchsorted(motion.times, [elapsed + 1e-3, elapsed + _AHEAD])
        times = np.concatenate([[elapsed], motion.times[first : max(last, first + 1)]])
        stretch = Motion(motion.joints, times - elapsed, motion.at(times))
        final = bool(times[-1] >= motion.times[-1] - 1e-3)
        self.send("joint_target", JointTarget(now, job.instruction, job.owner, stretch, final))

    def _arrive(self, job: _Job, now: float) -> None:
        if job.cut_short and not job.failure:
            self._end(job, "aborted", now)
            return
        if now - job.started < job.plan.motion.times[-1] - _FRESH:  # a correction came after the end
            job.failure = job.failure or _OUT_OF_TOUCH
        if not job.failure:
            self._held = job.plan.after.held
        if failure := job.failure or (job.attempt and job.attempt.shortfall()):
            self._end(job, "refused", now, reason=failure)
            return
        if not job.waiting:
            self._end(job, "finished", now)
            return
        try:
            if self.senses.sight.age > _BLIND:
                raise RefusalError("I cannot see the table any more, so I leave the rest undone.")
            plan = self._planner.plan(job.waiting[0], self._situation(now))
        except RefusalError as refusal:
            self._end(job, "refused", now, reason=str(refusal))
            return
        self._start(job.instruction, job.ordered, plan, job.waiting[1:], job.slowness)

    def _cut_short(self, now: float) -> None:
        """End the motion where it is, without latching."""
        if job := self._job:
            motion = job.plan.motion
            here = np.array([now - job.started])
            job.plan = Plan(Motion(motion.joints, here, motion.at(here)), job.plan.after)
            job.cut_short, job.attempt = True, None
            self._send_stretch(job, now)

    def _end(self, job: _Job, kind: str, now: float, **fields: str) -> None:
        self._job, self._measured = None, job.measured
        self.tell("outcome", kind, now, job.instruction, **fields)

    def _recall(self, order: Event, now: float) -> None:
        words = None
        if self._planner.learned and len(self._measured) > 1:
            stamps, poses = map(np.array, zip(*self._measured, strict=True))
            words = self._planner.learned.name(Motion(self._robot.joint_names, stamps - stamps[0], poses))
        self.tell("outcome", "recalled", now, order.instruction, words=" ".join(words or ()))

    def _watch(self, cutter: Cutter, joints: Joints, now: float) -> None:
        """Hand the dialogue each motion that the limp arms are guided through."""
        arms = self._robot.arm_joints
        shown = cutter.feed(Joints(joints.stamp, arms, joints.angles[self._robot.columns(arms)]))
        if shown is None:
            return
        try:
            if not returns_home(shown):
                raise RefusalError("A motion must end where it began.")
            motion = self._planner.tame(shown)
        except RefusalError as refusal:
            self._remark(f"{refusal} Please show me again.")
            return
        if motion.duration > _NOTICEABLY_SLOWER * shown.duration:
            self._remark("That was too quick for me, so I will do it more slowly.")
        self.send("demonstration", JointTarget(now, 0, "hand", motion, True))
