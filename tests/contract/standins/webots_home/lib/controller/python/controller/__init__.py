"""A stand-in for Webots' `controller` module: the few calls that linkbot makes, with their traps."""

import math
import os
import re
import threading
from multiprocessing.connection import Client
from types import SimpleNamespace
from urllib.parse import urlsplit

os.environ["WEBOTS_HOME"]  # the real one fails without it, too


class Sensor:
    """It has no value until it has been enabled for a whole period."""

    def __init__(self, robot):
        self._robot, self._ready_at = robot, math.inf

    def enable(self, milliseconds):
        self._ready_at = self._robot.elapsed + milliseconds

    @property
    def _ready(self):
        return self._robot.elapsed >= self._ready_at


class Camera(Sensor):
    def getWidth(self):
        return 320

    def getHeight(self):
        return 240

    def getImage(self):
        if not self._ready:
            raise ValueError("NULL pointer access")
        return self._robot.call("bgra")


class Motor(Sensor):
    """And its position sensor."""

    def __init__(self, robot, name, limits):
        super().__init__(robot)
        self._name, self._limits = name, limits

    def getPositionSensor(self):
        return self

    def getValue(self):
        return self._robot.angles[self._name] if self._ready else math.nan

    def getMinPosition(self):
        return self._limits[0]

    def getMaxPosition(self):
        return self._limits[1]

    def setControlPID(self, p, i, d):
        pass

    def setPosition(self, angle):
        assert type(angle) is float, "ctypes takes only Python's own numbers"
        self._robot.targets[self._name] = angle


class Supervisor:
    def __init__(self):
        url = urlsplit(os.environ["WEBOTS_CONTROLLER_URL"])
        assert (url.scheme, url.path) == ("tcp", "/NAO")
        self._pipe, self._thread = Client((url.hostname, url.port)), threading.get_ident()
        self._devices = {name: Motor(self, name, ends) for name, ends in self.call("joint_limits").items()}
        self._devices["CameraBottom"] = Camera(self)
        self._names, self._time = ["LINKBOT_TABLE"], 0.0
        self.elapsed, self.targets = 0, {}

    def call(self, name, *arguments):
        assert threading.get_ident() == self._thread, "The library serves one thread."
        self._pipe.send((name, arguments, {}))
        failure, value = self._pipe.recv()
        assert not failure, failure
        return value

    def getSupervisor(self):
        return True

    def getDevice(self, name):
        return self._devices.get(name)

    def getTime(self):
        return self._time

    def step(self, milliseconds):
        targets, self.targets = self.targets, {}
        if (state := self.call("step", milliseconds / 1000, targets)) is None:
            return -1
        self._time, self.angles, self._buttons = state
        self.elapsed += milliseconds
        return 0

    def getRoot(self):
        children = SimpleNamespace(importMFNodeFromString=self._import)
        return SimpleNamespace(getField={"children": children}.get)

    def getFromDef(self, name):
        if name not in self._names:
            return None
        position = SimpleNamespace(getSFFloat=lambda: self._buttons[int(name.rpartition("_")[2])])
        return SimpleNamespace(remove=self._names.clear, getField={"position": position}.get)

    def _import(self, position, text):
        assert not self._names, "The old table is still there."
        self._names += re.findall(r"DEF (\w+)", text)
        self.call("import_nodes", text)
