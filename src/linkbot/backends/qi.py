"""NAO directly through libqi."""

import contextlib
from functools import partial
from typing import Any

import numpy as np

from linkbot.backends.backend import Link
from linkbot.backends.follower import PERIOD
from linkbot.backends.nao import SERVICES, Nao
from linkbot.backends.qi_line import Polls
from linkbot.backends.qi_session import SERVICE, Session, result
from linkbot.backends.senses import STIRRED
from linkbot.speech.audio import RATE
from linkbot.values.sensing import Picture

_PADS = ("FrontTactilTouched", "MiddleTactilTouched", "RearTactilTouched")
_BOTTOM_CAMERA, _320_BY_240, _RGB, _FRAMES_A_SECOND = 1, 1, 11, 5
_FRONT_MICROPHONE = 3
_RESTING_PERIOD = 0.1  # seconds


class QiNao(Nao):
    no_audio = (
        "No audio arrives from NAO, which must be able to connect back to this computer; "
        "open a port in the firewall, and name it in LINKBOT_QI_LISTEN_URL."
    )

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.writes = ("image", *["audio"] * link.listens)
        self.services = (*SERVICES, "ALVideoDevice", *["ALAudioDevice"] * link.listens)
        self._under_way: Any = None
        frame = 1 / _FRAMES_A_SECOND
        polls: Polls = {self._watch_joints: (PERIOD, _RESTING_PERIOD), self._poll_camera: (frame, frame)}
        self.open(polls, self._hear if link.listens else None)

    def prepare(self, session: Session) -> None:
        super().prepare(session)
        self._under_way = None
        for pad in _PADS:
            session.follow(pad, partial(self._touch, pad))
        # A linkbot that crashed leaves its subscriptions behind, and the robot allows only a few.
        for handle in session.call("ALVideoDevice.getSubscribers"):
            if handle.startswith(SERVICE):
                session.call("ALVideoDevice.unsubscribe", handle)
        self._camera = session.call(
            "ALVideoDevice.subscribeCamera", SERVICE, _BOTTOM_CAMERA, _320_BY_240, _RGB, _FRAMES_A_SECOND
        )
        if not self._camera:
            raise RuntimeError("its camera is not free")
        if self.link.listens:
            with contextlib.suppress(RuntimeError):
                session.call("ALAudioDevice.unsubscribe", SERVICE)
            # A robot that cannot connect back may fail here. Typing still works, and `notice` says why.
            with contextlib.suppress(RuntimeError):
                session.call("ALAudioDevice.setClientPreferences", SERVICE, RATE, _FRONT_MICROPHONE, 0)
                session.call("ALAudioDevice.subscribe", SERVICE, seconds=2)
        self._poll_joints(session)

    def release(self, session: Session) -> None:
        leaving = [session.start("ALVideoDevice.unsubscribe", self._camera)]
        if self.link.listens:
            leaving.append(session.start("ALAudioDevice.unsubscribe", SERVICE))
        super().release(session)
        for future in leaving:
            result(future, 1)

    def speak(self, text: str, seconds: float) -> None:
        self.line.session.call("ALTextToSpeech.say", text, seconds=seconds)

    def can_send(self) -> bool:
        return self._under_way is None or self._under_way.isFinished()

    def send_angles(self, angles: list[float], fraction: float) -> None:
        self._under_way = self.line.session.start("ALMotion.setAngles", self.names, angles, fraction)

    def _poll_joints(self, session: Session) -> None:
        asked_at = self.link.clock()  # an answer that was held up must not count as fresh
        self.joints = (asked_at, np.array(session.call("ALMotion.getAngles", self.names, True), dtype=float))

    def _watch_joints(self, session: Session) -> None:
        before = self.joints[1]
        self._poll_joints(session)
        if np.abs(self.joints[1] - before).max() > STIRRED:  # as when a hand guides the arms
            self.line.stir()

    def _poll_camera(self, session: Session) -> None:
        asked_at = self.link.clock()  # the robot's own clock is often years off
        if image := session.call("ALVideoDevice.getImageRemote", self._camera):
            width, height, pixels = image[0], image[1], np.frombuffer(image[6], np.uint8)
            if pixels.size == height * width * 3:
                self.link.send("image", Picture(asked_at, pixels.reshape(height, width, 3)))

    def _hear(self, samples: bytearray) -> None:
        self.heard_at = self.link.clock()
        self.link.send("audio", np.frombuffer(samples, "<i2"))

    def _touch(self, pad: str, value: float) -> None:
        self.feel(pad, value > 0.5)


def connect(link: Link) -> QiNao:
    return QiNao(link)
