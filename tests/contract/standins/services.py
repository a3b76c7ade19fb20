"""The NAOqi services that linkbot calls, as their documentation describes them. NAOqi itself is closed."""

import threading
import time

import numpy as np
import qi

from contract.standins.body import NAO, TOP_SPEED
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise

HANGING = NAO.parking_poses()[-1]
_LEGS = {"Crouching": (-0.7, 2.11), "Sitting": (-1.53, 1.39), "Bent": (-0.45, 0.7), "Standing": (0.13, -0.09)}


class Service:
    def __init__(self, robot):
        self._robot, self._body = robot, robot.body


@qi.multiThreaded()
class ALMotion(Service):
    def getAngles(self, names, measured):
        hip, knee = _LEGS[self._robot.posture]
        angles = dict(zip(NAO.joint_names, self._body.pose.tolist(), strict=True))
        angles |= {"LHipPitch": hip, "RHipPitch": hip, "LKneePitch": knee, "RKneePitch": knee}
        return [angles[name] for name in names]

    def setAngles(self, names, angles, fraction):
        columns = NAO.columns(names)
        self._robot.fractions.append(fraction)
        self._body.send(columns, angles, fraction * TOP_SPEED[columns])

    def getStiffnesses(self, names):
        own = dict(zip(NAO.joint_names, self._body.stiffness.tolist(), strict=True))
        return [own.get(name, float(self._robot.awake)) for name in names]

    def stiffnessInterpolation(self, names, stiffness, seconds):
        self._robot.log.append("stiffen" if stiffness else "relax")
        self._body.stiffen(NAO.columns(names), stiffness)

    def wakeUp(self):
        self._robot.log.append("wakeUp")
        time.sleep(self._robot.waking_time)
        self._robot.awake, self._robot.posture = True, "Bent"
        self._body.stiffen(slice(None), 1)

    def setBreathEnabled(self, chain, on):
        pass

    def setIdlePostureEnabled(self, chain, on):
        pass


@qi.multiThreaded()
class ALRobotPosture(Service):
    def getPostureFamily(self):
        return self._robot.posture.replace("Bent", "Standing")

    def goToPosture(self, name, speed):
        self._robot.log.append(name)
        self._robot.posture = "Standing"
        return True

    def stopMove(self):
        self._robot.log.append("stopMove")


class ALAutonomousLife(Service):
    def getState(self):
        return self._robot.life

    def setState(self, state):
        self._robot.log.append(f"life {state}")
        self._robot.life = state
        self._robot.crouch()


class Subscriber:
    def __init__(self):
        self.signal = qi.Signal()


@qi.multiThreaded()
class ALMemory(Service):
    def getListData(self, keys):
        return [self._robot.sense(key.removeprefix("Device/SubDeviceList/")) for key in keys]

    def subscriber(self, event):
        self._robot.subscribers.append((event, subscriber := Subscriber()))
        return subscriber


@qi.multiThreaded()
class ALTextToSpeech(Service):
    """It speaks very fast, unless its microphones are to hear it."""

    def __init__(self, robot):
        super().__init__(robot)
        self._hushed = threading.Event()

    def say(self, text):
        robot = self._robot
        self._hushed.clear()
        robot.sensors["ALTextToSpeech/TextDone"], seconds, echo = 0, robot.speaking_time, robot.echo
        robot.said.append(text)
        if echo:
            samples = synthesise(text)
            robot.hear(samples, delay=0.15)
            seconds = len(samples) / RATE
        self._hushed.wait(seconds)
        robot.sensors["ALTextToSpeech/TextDone"] = 1

    def stopAll(self):
        self._hushed.set()


@qi.multiThreaded()
class ALVideoDevice(Service):
    def getSubscribers(self):
        return list(self._robot.cameras)

    def subscribeCamera(self, name, camera, resolution, colours, rate):
        free = [handle for number in range(6) if (handle := f"{name}_{number}") not in self._robot.cameras]
        if not free or (camera, resolution, colours) != (1, 1, 11):
            return ""
        self._robot.cameras.append(free[0])
        return free[0]

    def unsubscribe(self, handle):
        self._robot.cameras.remove(handle)
        return True

    def getImageRemote(self, handle):
        if handle not in self._robot.cameras:
            return None
        return [320, 240, 3, 11, 0, 0, np.ascontiguousarray(self._body.picture()).tobytes(), 1, *[0.0] * 4]


class ALAudioDevice(Service):
    def setClientPreferences(self, name, rate, channel, deinterleave):
        if (rate, channel) != (RATE, 3):
            raise RuntimeError("The stand-in offers the front microphone at 16 kHz.")

    def subscribe(self, name):
        self._robot.listener = self._robot.session.service(name)

    def unsubscribe(self, name):
        if self._robot.listener is None:
            raise RuntimeError(f"{name} is not subscribed.")
        self._robot.listener = None


SERVICES = (
    ALMotion,
    ALRobotPosture,
    ALAutonomousLife,
    ALMemory,
    ALTextToSpeech,
    ALVideoDevice,
    ALAudioDevice,
)
