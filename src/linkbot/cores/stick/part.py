"""The stick node: drives the arms while the button is held, and records lessons and demonstrations."""

from collections.abc import Callable

import numpy as np

from linkbot.backends.follower import STALE
from linkbot.body.steering import Steering
from linkbot.cores.stick.drive import Drive
from linkbot.cores.stick.handset import Handset
from linkbot.cores.stick.modes import Gesturing, Jogging
from linkbot.cores.stick.showing import Showing
from linkbot.motion.stick.model import StickModel
from linkbot.motion.stick.takes import LONGEST_TAKE
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import Joints, JointTarget, Wrench
from linkbot.values.stick import PERIOD, StickReading, axis_names

_SAG = 0.1  # radians by which a joint that holds its command may hang away from it
_HEARTBEAT = 1.0  # seconds


class Stick(Part):
    writes = ("joint_target", "outcome", "demonstration", "stick_state", "stick_take")
    period = PERIOD

    def __init__(
        self,
        send: Send,
        handset: Handset,
        steering: Steering,
        showing: Showing,
        load: Callable[[], StickModel],
        forbidden: str = "",
    ) -> None:
        """`load` opens the user's gestures. `forbidden` is why this robot may not move at all."""
        super().__init__(send)
        self._handset, self._steering, self._showing, self._load = handset, steering, showing, load
        self._forbidden, self._robot = forbidden, steering.robot
        self._mode: str | StickModel = "right"  # a hand to jog, or gestures to follow
        self._drive: Drive | None = None
        self._take: list[Floats] | None = None  # during a lesson
        self._joints = self._commanded = Joints(-np.inf, (), self._robot.rest_pose)
        self._objects: tuple[SceneObject, ...] = ()
        self._arm = self._dialogue = self._reported = Event(-np.inf, "")

    def on_joy(self, joy: StickReading, now: float) -> None:
        pressed = self._handset.hear_joy(joy, now)
        if not self._handset.held:
            self._let_go(now)
        elif pressed and self._arm.kind == "free" and self._dialogue.kind != "acting" and self._take is None:
            try:
                self._drive = self._take_arms()
            except RefusalError as refusal:
                self._remark(str(refusal), now)

    def on_wrench(self, wrench: Wrench, now: float) -> None:
        self._handset.hear_wrench(wrench, now)

    def on_joint_states(self, joints: Joints, now: float) -> None:
        if np.isfinite(joints.angles).all():
            self._joints = Joints(now, joints.names, joints.angles)

    def on_joint_commands(self, joints: Joints, now: float) -> None:
        self._commanded = joints

    def on_scene(self, scene: Scene, now: float) -> None:
        self._objects = scene.objects

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self._dialogue = dialogue

    def on_arm(self, arm: Event, now: float) -> None:
        self._arm = arm
        if self._drive and (arm.kind not in ("free", "moving") or arm["declined"] == self._drive.owner):
            self._drive = None

    def on_stick_order(self, order: Event, now: float) -> None:
        """Whatever changes what the stick means also asks for a new press."""
        self._let_go(now)
        take, self._take = self._take, [] if order.kind in ("take", "keep") else None
        if order.kind == "keep" and take:
            names = (*axis_names(len(self._handset.axes)), *self._robot.joint_names)
            rows = np.array(take)
            self.send("stick_take", JointTarget(now, 0, "", Motion(names, rows[:, 0], rows[:, 1:]), True))
        elif order.kind == "jog":
            self._mode = order["side"]
        elif order.kind == "follow":
            self.follow(now)

    def follow(self, now: float) -> None:
        try:
            self._mode = self._load()
        except LinkbotError as error:
            self._remark(str(error), now)

    def tick(self, now: float) -> None:
        if trouble := self.notice(now):
            self._handset.disarm()
            self._let_go(now)
            self._take = None
        elif self._take is not None:
            self._note(self._take)
        elif self._drive:
            self._drive.step(self._joints.angles, now)
        else:
            self._handset.tare()
        self._show(now)
        self._report(trouble, now)

    def notice(self, now: float) -> str:
        numb = not 0 <= now - self._joints.stamp <= STALE
        return self._handset.fault(now) or numb * "No joint readings arrive on `joint_states`."

    def close(self, now: float) -> None:
        self._let_go(now)

    def _take_arms(self) -> Drive:
        if self._forbidden:
            raise RefusalError(self._forbidden)
        mode, parts = self._mode, (self._steering, self._handset)
        measured, commanded = self._joints.angles, self._commanded.angles
        # Were each press to start from the measured pose, a heavy arm would sink a little each time.
        pose = np.where(
            bool(self._commanded.names) & (np.abs(commanded - measured) < _SAG), commanded, measured
        )
        way = Jogging(*parts, mode) if isinstance(mode, str) else Gesturing(*parts, mode)
        return Drive(self.send, self._robot, way, pose)

    def _let_go(self, now: float) -> None:
        if self._drive:
            self._drive.end(now)
        self._drive = None

    def _note(self, take: list[Floats]) -> None:
        row = np.concatenate([[PERIOD * len(take)], self._handset.axes, self._joints.angles])
        take.append(row)
        if row[0] > LONGEST_TAKE or len(row) != len(take[0]):
            self._take = None

    def _show(self, now: float) -> None:
        if self._dialogue.kind != "watching":
            self._showing.clear()
        elif self._drive:
            self._showing.add(self._drive.pose, now)
        else:
            try:
                if motion := self._showing.finish(self._objects, now):
                    self.send("demonstration", JointTarget(now, 0, "stick", motion, True))
            except RefusalError as refusal:
                self._remark(f"{refusal} Please show me again.", now)

    def _report(self, trouble: str, now: float) -> None:
        kind = "silent" if trouble else "driving" if self._drive else "ready"
        fields = {"reason": trouble, "mode": self._mode if isinstance(self._mode, str) else "gestures"}
        last = self._reported
        if (kind, fields) != (last.kind, last.fields) or not 0 <= now - last.stamp < _HEARTBEAT:
            self._reported = Event(now, kind, fields=fields)
            self.send("stick_state", self._reported)

    def _remark(self, text: str, now: float) -> None:
        self.tell("outcome", "remark", now, text=text)
