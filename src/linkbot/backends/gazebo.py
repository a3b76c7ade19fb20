"""Gazebo Harmonic or Ionic, which the backend starts itself on a world made for the run."""

import math
import os
import re
import secrets
import shutil
import threading
import time
from collections import deque

import numpy as np

from linkbot.backends.backend import Backend, Link, Reading
from linkbot.backends.follower import PERIOD
from linkbot.backends.gazebo_world import world_sdf
from linkbot.backends.relay import Relay, conda_prefix
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Picture

_LONGEST_START = 90.0  # seconds; the first start compiles shaders
_TOUCH_GAP = 0.5  # contacts closer together than this are one touch


def connect(link: Link) -> Backend:
    if not shutil.which("gz"):
        raise LinkbotError(
            "Gazebo's `gz` is not on PATH; install Harmonic or Ionic as docs/backends/gazebo.md says."
        )
    if not re.fullmatch(r"[\w-]*", link.address, re.ASCII):
        raise LinkbotError(
            f"'{link.address}' cannot name a Gazebo partition; leave out --address, or give one word."
        )
    return Gazebo(link)


def _environment(partition: str) -> dict[str, str]:
    """Whoever reaches Gazebo's transport can move the arms, so it stays on this machine."""
    environment = {"GZ_IP": "127.0.0.1", "GZ_RELAY": "", "GZ_PARTITION": partition or secrets.token_hex(8)}
    if prefix := conda_prefix("gz"):  # it need not be activated, and it can misjudge where its plugins are
        for library in ("SIM", "PHYSICS", "RENDERING", "GUI"):
            environment[f"GZ_{library}_INSTALL_PREFIX"] = str(prefix)
        environment["OGRE2_RESOURCE_PATH"] = str(prefix / "lib" / "OGRE-Next")
        environment["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return environment


def _view(reach: float) -> dict[str, dict[str, float]]:
    """For the window: from across the table, looking back and 25 degrees down."""
    half = math.radians(25) / 2
    return {
        "position": {"x": 1.6 * reach, "z": 0.65 * reach},
        "orientation": {"x": -math.sin(half), "z": math.cos(half)},
    }


class Gazebo(Backend):
    writes = ("image", "clock")

    def __init__(self, link: Link) -> None:
        self._link, self._rest = link, link.robot.rest_pose
        self._relay = relay = Relay("gazebo", "gz", _environment(link.address))
        no_start = (
            f"Gazebo did not start; it needs OpenGL (libegl1, libgl1-mesa-dri), and {relay.log} says more."
        )
        settings = {
            "world": world_sdf(link.robot, link.layout, link.objects),
            "joints": link.robot.joint_names,
            "period": PERIOD,
            "window": link.window,
            "view": _view(link.layout.table.far),
            "no_start": no_start,
        }
        relay.start(settings, _LONGEST_START, no_start)
        # Time starts at the wall clock's, so that it goes on forwards when a bridge is started again.
        # Half a tick keeps rounding from deciding which message sets off a node's timer.
        self._origin = math.floor(time.time()) + PERIOD / 2
        self._latest = (0.0, self._rest)
        self._touches: deque[str] = deque()
        self._touched_at: dict[str, float] = {}
        self._ended, self._closing = False, threading.Event()
        relay.listen(self, self._on_end)

    def read(self, now: float) -> Reading:
        if self._ended:
            raise LinkbotError(f"Gazebo has ended; {self._relay.log} says why.")
        stamp, pose = self._latest
        return Reading(stamp, pose, tuple(self._touches.popleft() for _ in range(len(self._touches))))

    def command(self, pose: Floats) -> None:
        self._relay.send("command", (pose - self._rest).tolist())

    def close(self) -> None:
        self._closing.set()
        self._relay.close()

    def on_joints(self, seconds: float, angles: list[float]) -> None:
        last = self._latest[0]
        if self._origin + seconds < last:  # Gazebo's reset button
            self._origin = last + PERIOD - seconds
        self._latest = (self._origin + seconds, self._rest + angles)
        self._link.send("clock", self._origin + seconds)

    def on_image(self, seconds: float, width: int, height: int, pixels: bytes) -> None:
        rgb = np.frombuffer(pixels, np.uint8).reshape(height, width, 3)
        self._link.send("image", Picture(self._origin + seconds, rgb))

    def on_contacts(self, seconds: float, collisions: list[str]) -> None:
        """Each is named MODEL::LINK::PART#NUMBER."""
        for collision in collisions:
            model, _, solid = collision.split("::")[-3:]
            if model != self._link.robot.name:
                name = solid.partition("#")[0]
                if abs(seconds - self._touched_at.get(name, -math.inf)) >= _TOUCH_GAP:
                    self._touches.append(name)
                self._touched_at[name] = seconds

    def _on_end(self) -> None:
        """The bridge ticks by our clock, so that must go on until it has read the news."""
        self._ended, stamp = True, self._latest[0]
        while not self._closing.wait(PERIOD):
            stamp += PERIOD
            self._link.send("clock", stamp)
