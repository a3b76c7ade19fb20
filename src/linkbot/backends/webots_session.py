"""Webots' controller library, which blocks and serves one thread."""

import importlib
import os
import socket
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from linkbot.backends.backend import Link
from linkbot.backends.follower import PERIOD
from linkbot.backends.webots_world import BUTTON, ROBOT, TABLE, WORLD, table
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError

STEP = round(1000 * PERIOD)  # milliseconds
STEPS_A_PICTURE = 10
OPEN_THE_WORLD = f"run `webots {WORLD.resolve()}` and press play"

_HOMES = ("/usr/local/webots", "/snap/webots/current/usr/share/webots")
_PORT = 1234
_GAIN = 40.0  # a second; at Webots' own 10, a fast arm lags by as much as the guard allows
_PRESSED = -0.001  # metres; a button sags half as far under its own weight


def load_controller() -> Any:
    homes = [os.environ["WEBOTS_HOME"]] if os.environ.get("WEBOTS_HOME") else _HOMES
    advice = "install Webots R2025a, and set WEBOTS_HOME to its folder"
    home = next((home for home in homes if Path(home, "lib/controller/python/controller").is_dir()), None)
    if home is None:
        raise LinkbotError(f"Webots' controller library is not in {homes[0]}; {advice}.")
    os.environ["WEBOTS_HOME"] = home
    sys.path.insert(0, str(Path(home, "lib/controller/python")))
    try:
        return importlib.import_module("controller")
    except (ImportError, OSError) as error:
        raise LinkbotError(f"Webots' controller library does not load ({error}); {advice}.") from error


def controller_url(address: str) -> str:
    """Checks that something listens there: the library would try for a minute, and then end the process."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        host, port = parts.hostname or "127.0.0.1", parts.port or _PORT
        if parts.scheme != "tcp":
            raise ValueError(address)
        socket.create_connection((host, port), timeout=2).close()
    except ValueError as error:
        raise LinkbotError(f"'{address}' is not the address of Webots; give HOST or HOST:PORT.") from error
    except OSError as error:
        raise LinkbotError(f"No Webots answers at {host}:{port}; {OPEN_THE_WORLD}.") from error
    return f"tcp://{host}:{port}/{parts.path.strip('/') or ROBOT}"


class Session:
    def __init__(self, controller: Any, url: str, link: Link) -> None:
        os.environ["WEBOTS_CONTROLLER_URL"] = url
        self._robot = robot = controller.Supervisor()
        self._motors = [robot.getDevice(name) for name in link.robot.joint_names]
        self._camera = robot.getDevice("CameraBottom")
        if not (robot.getSupervisor() and self._camera and all(self._motors)):
            raise LinkbotError(f"The robot in Webots is not a Nao with `supervisor TRUE`; {OPEN_THE_WORLD}.")
        self._sensors = [motor.getPositionSensor() for motor in self._motors]
        for motor, sensor in zip(self._motors, self._sensors, strict=True):
            motor.setControlPID(_GAIN, 0.0, 0.0)
            sensor.enable(STEP)
        self._camera.enable(STEP * STEPS_A_PICTURE)
        self._lay_table(link)

    @property
    def ranges(self) -> tuple[Floats, Floats]:
        low, high = np.array([(motor.getMinPosition(), motor.getMaxPosition()) for motor in self._motors]).T
        unlimited = low == high
        return np.where(unlimited, -np.inf, low), np.where(unlimited, np.inf, high)

    def step(self, command: Floats | None) -> float | None:
        """Returns the simulated time, or None once Webots has ended or been reset."""
        if command is not None:
            for motor, angle in zip(self._motors, command.tolist(), strict=True):
                motor.setPosition(angle)
        return None if self._robot.step(STEP) == -1 else float(self._robot.getTime())

    def pose(self) -> Floats:
        return np.array([sensor.getValue() for sensor in self._sensors])

    def pressed(self) -> set[str]:
        return {name for name, position in self._buttons if position.getSFFloat() < _PRESSED}

    def picture(self) -> np.ndarray:
        """Only after the camera's first period."""
        size = (self._camera.getHeight(), self._camera.getWidth(), 4)
        bgra = np.frombuffer(self._camera.getImage(), np.uint8).reshape(size)
        return np.ascontiguousarray(bgra[..., 2::-1])

    def _lay_table(self, link: Link) -> None:
        """As --scene and the profile's calibration have it."""
        robot = self._robot
        if old := robot.getFromDef(TABLE):
            old.remove()
        nodes = robot.getRoot().getField("children")
        nodes.importMFNodeFromString(-1, table(link.robot, link.layout, link.objects))
        self._buttons = [
            (bell.name, robot.getFromDef(f"{BUTTON}{number}").getField("position"))
            for number, bell in enumerate(link.objects)
        ]
