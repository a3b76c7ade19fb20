"""A real NAO, whichever way its joints, pictures and sound travel: waking, relaxing, and when to hold."""

import contextlib
import math
import sys
import threading
from functools import partial
from typing import Any, Literal

from linkbot.backends.backend import Backend, Link, Reading
from linkbot.backends.follower import STALE
from linkbot.backends.nao_care import Care, Vitals
from linkbot.backends.nao_motors import Pacer, read_vitals, waking_steps
from linkbot.backends.nao_voice import NaoVoice
from linkbot.backends.qi_address import read_address
from linkbot.backends.qi_line import Line, Polls
from linkbot.backends.qi_session import Session, result
from linkbot.values.episode import Floats

SERVICES = ("ALMotion", "ALMemory", "ALRobotPosture", "ALAutonomousLife", "ALTextToSpeech")
WAKING_QUESTION = "May I wake? I will stand up and move my whole body, so first take the table away."

_VITALS_PERIOD = (0.2, 1.0)  # seconds, in motion and at rest
_OLD_VITALS = 3.0
_SILENT_MICROPHONES = 3.0
_LONGEST_STEP = 20.0
_RELAXING = 0.5


class Nao(Backend):
    """A subclass carries the streams: it keeps `joints` and `heard_at` current, and calls `feel`."""

    can_relax = True
    services: tuple[str, ...] = SERVICES
    no_audio = ""  # what to say when the microphones stay silent

    def __init__(self, link: Link) -> None:
        self.link, self.address = link, read_address(link.address)
        self.names = list(link.robot.joint_names)
        self.arms = list(link.robot.arm_joints)
        self.joints: tuple[float, Floats] = (-math.inf, link.robot.rest_pose)  # when measured, and the pose
        self.heard_at = link.clock()
        self._care, self._pacer = Care(), Pacer(link.robot)
        self._phase: Literal["limp", "waking", "stiffening", "engaged"] = "limp"
        self._waking: object = None  # stands for the attempt that is still wanted
        self._changing = threading.Lock()
        self._pads: set[object] = set()
        self._alarms: list[str] = []  # reasons to hold that are over at once
        self._relaxing: Any = None
        self._asked = False  # the user has been told that the next waking moves the whole body

    def open(self, polls: Polls, on_audio: Any = None) -> None:
        session = partial(Session, self.address, self.services, on_audio)
        self.line = Line(session, self.prepare, {self._poll_vitals: _VITALS_PERIOD, **polls})
        self.voice = NaoVoice(self.speak, lambda: self.line.session.start("ALTextToSpeech.stopAll"))
        self.heard_at = self.link.clock()
        self._asked = not self._care.standing(self._polled)
        if self._asked:
            self.greeting = WAKING_QUESTION

    def prepare(self, session: Session) -> None:
        """On each new session. After a break, the robot may have been restarted or moved."""
        self._give_up()
        self._pads.clear()
        self._poll_vitals(session)

    def release(self, session: Session) -> None:
        if self._relaxing is not None:
            result(self._relaxing, 2 * _RELAXING + 1)

    def vitals(self, now: float) -> Vitals:
        return self._polled

    def speak(self, text: str, seconds: float) -> None:
        raise NotImplementedError

    def can_send(self) -> bool:
        """False while a command could queue up on its way, to move the arm when a cut link comes back."""
        raise NotImplementedError

    def send_angles(self, angles: list[float], fraction: float) -> None:
        raise NotImplementedError

    def feel(self, pad: object, pressed: bool) -> None:
        if pressed:
            self._pads.add(pad)
            self._alarms.append("You touched my head.")
        else:
            self._pads.discard(pad)

    def read(self, now: float) -> Reading:
        (stamp, pose), vitals = self.joints, self.vitals(now)
        lost = now - stamp > STALE or now - vitals.stamp > _OLD_VITALS
        if self._phase in ("waking", "stiffening"):
            self.line.stir()
        standing = self._care.standing(vitals)
        ready = standing and vitals.arms_stiff and not lost
        if self._phase == "stiffening" and ready:
            self._pacer.restart(pose)
            self._phase = "engaged"
        elif self._phase == "engaged" and not ready:
            self._phase = "limp"
            if not standing:
                self._alarms.append(
                    "Autonomous Life has taken over." if vitals.autonomous else "I no longer stand straight."
                )
        alarms, self._alarms = self._alarms, []
        halt = (
            "I have lost the link to my body." * lost
            or self._care.objection(vitals, self._phase == "waking")
            or "My head is being touched." * bool(self._pads and not alarms)
            or next(iter(alarms), "")
        )
        self._asked |= halt == WAKING_QUESTION
        self._flush()
        return Reading(
            stamp, pose, engaged=self._phase == "engaged", halt=halt, tired=self._care.tiredness(vitals)
        )

    def notice(self, now: float) -> str:
        deaf = "audio" in self.writes and now - self.heard_at > _SILENT_MICROPHONES
        return self.line.trouble or self.no_audio * deaf

    def command(self, pose: Floats) -> None:
        self._pacer.want(pose)
        self.line.stir()
        self._flush()

    def hold(self, pose: Floats) -> None:
        if self._phase == "engaged":
            self.command(pose)
        else:
            self._give_up()

    def engage(self) -> None:
        whole_body = not self._care.standing(self._polled)
        if whole_body and not self._asked:
            self._alarms.append(WAKING_QUESTION)
            return
        self._asked, self._phase, self._waking = False, "waking", object()
        threading.Thread(target=self._wake, args=(self._waking, whole_body), daemon=True).start()

    def relax(self) -> None:
        self._give_up()
        with contextlib.suppress(RuntimeError):  # the readings show a lost link
            self._relaxing = self.line.session.start(
                "ALMotion.stiffnessInterpolation", self.arms, 0.0, _RELAXING
            )

    def close(self) -> None:
        self._give_up()
        assert self.voice
        self.voice.close()
        self.line.close(self.release)

    def _flush(self) -> None:
        if self._phase == "engaged" and self.can_send() and (due := self._pacer.take(self.joints[1])):
            with contextlib.suppress(RuntimeError):
                self.send_angles(*due)

    def _give_up(self) -> None:
        with self._changing:
            was_waking, self._phase, self._waking = self._phase == "waking", "limp", None
        if was_waking:
            with contextlib.suppress(RuntimeError):
                self.line.session.start("ALRobotPosture.stopMove")

    def _wake(self, attempt: object, whole_body: bool) -> None:
        session = self.line.session
        try:
            for step in waking_steps(session, self.names, self._care.limits, whole_body):
                if self._waking is not attempt:
                    return
                session.call(*step, seconds=_LONGEST_STEP)
        except RuntimeError as error:
            if self._waking is attempt:
                print(f"NAO did not wake: {' '.join(str(error).split())}", file=sys.stderr)
                self._alarms.append("I could not wake. Check my web page for a fault.")
            return
        with self._changing:
            if self._waking is attempt:
                self._phase = "stiffening"

    def _poll_vitals(self, session: Session) -> None:
        self._polled = read_vitals(session, self.names, self.arms, self.link.clock())
