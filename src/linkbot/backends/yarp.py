"""iCub through YARP: torso, head, arms, hands where it has them, and the left eye."""

import math
import os
import re
import sys
import time
from typing import Any

import numpy as np

from linkbot.backends.backend import Backend, Link, Reading
from linkbot.backends.follower import PERIOD
from linkbot.backends.relay import Relay, conda_prefix
from linkbot.backends.yarp_axes import Axes, load_wiring
from linkbot.storage.atomic import write_atomically
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import cache_folder
from linkbot.values.sensing import Picture

_LONGEST_START = 6.0  # seconds
_NAME_SERVER_PORT = 10000
# The relay may be this much faster than the guard, to catch up after a late command.
_HEADROOM = 1.5


def connect(link: Link) -> Backend:
    return Yarp(link)


def split_address(address: str) -> tuple[tuple[str, int] | None, str]:
    """The name server and the ports' prefix, from `[HOST[:PORT]][/PREFIX]`."""
    parts = re.fullmatch(r"(?:([\w.-]+)(?::(\d{1,5}))?)?((?:/[\w.-]+)*)/?", address.strip(), re.ASCII)
    if not parts or int(parts[2] or 0) > 65535:
        raise LinkbotError(
            f"'{address}' is no address of an iCub; write it as /icub, /icubSim or 10.0.0.1:10000/icub."
        )
    host, port, prefix = parts.groups()
    return ((host, int(port or _NAME_SERVER_PORT)) if host else None), prefix


def _environment(server: tuple[str, int] | None) -> dict[str, str]:
    environment = {}
    if prefix := conda_prefix("yarp"):  # it need not be activated
        folders = [os.environ.get("YARP_DATA_DIRS"), str(prefix / "share" / "yarp")]
        environment["YARP_DATA_DIRS"] = os.pathsep.join(filter(None, folders))
    if server:  # YARP's own call for this would overwrite the user's configuration
        folder = cache_folder() / "yarp" / "{}_{}".format(*server)
        write_atomically(folder / "yarp.conf", "{} {} yarp\n".format(*server).encode())
        environment |= {"YARP_CONFIG_HOME": str(folder), "YARP_NAMESPACE": "/root"}
    return environment


class Yarp(Backend):
    """It never relaxes the arms: iCub's are heavy enough to fall."""

    writes = ("image",)

    def __init__(self, link: Link) -> None:
        wiring, (server, prefix) = load_wiring(), split_address(link.address)
        prefix = prefix or wiring.prefix
        where = " at {}:{}".format(*server) if server else ""
        settings: dict[str, Any] = {
            "prefix": prefix,
            "parts": wiring.parts,
            "cameras": wiring.cameras,
            "speed": _HEADROOM * math.degrees(link.robot.limits.speed),
            "period": PERIOD,
            "no_server": f"No YARP name server answers{where}; "
            f"start yarpserver, or name its host as in --address HOST:{_NAME_SERVER_PORT}{prefix}.",
        }
        self._link, self._relay = link, Relay("yarp", "yarp", _environment(server))
        silence = f"YARP{where} or {prefix} does not answer in time; check the robot's network and its log."
        limits, angles, broken = self._relay.start(settings, _LONGEST_START, silence)
        try:
            self._axes = Axes(link.robot, wiring, limits, broken)
        except LinkbotError:
            self._relay.close(patience=0.5)
            raise
        if self._axes.missing:
            print(f"bridge: {prefix} is driven without its {', '.join(self._axes.missing)}.", file=sys.stderr)
        self.ranges = self._axes.ranges
        self._commanded = link.robot.rest_pose
        self._state = (time.monotonic(), angles, False, "")
        self._failure = ""
        self._relay.send("drive", self._axes.driven)
        self._relay.listen(self, self._on_end)

    def read(self, now: float) -> Reading:
        if self._failure:
            raise LinkbotError(self._failure)
        heard_at, angles, engaged, halt = self._state
        pose = self._axes.pose(angles, self._commanded)
        return Reading(now - (time.monotonic() - heard_at), pose, engaged=engaged, halt=halt)

    def command(self, pose: Floats) -> None:
        self._order("command", pose)

    def hold(self, pose: Floats) -> None:
        self._order("hold", pose)

    def engage(self) -> None:
        """The axes that joints are read from stay where the relay measures them. The others join them."""
        angles, read = self._axes.angles(self.read(0).pose), self._axes.read_from.values()
        self._relay.send("engage", {axis: angle for axis, angle in angles.items() if axis not in read})

    def close(self) -> None:
        self._relay.close()

    def on_state(self, heard_at: float, angles: dict[str, float], engaged: bool, halt: str) -> None:
        self._state = (heard_at, angles, engaged, halt)

    def on_image(self, width: int, height: int, row_size: int, pixels: bytes) -> None:
        rows = np.frombuffer(pixels, np.uint8).reshape(height, row_size)  # padded to a multiple of 8 bytes
        self._link.send("image", Picture(self._link.clock(), rows[:, : 3 * width].reshape(height, width, 3)))

    def on_failed(self, reason: str) -> None:
        self._failure = reason

    def _on_end(self) -> None:
        self._failure = self._failure or f"YARP's bindings have crashed; {self._relay.log} says why."

    def _order(self, kind: str, pose: Floats) -> None:
        self._commanded = pose.copy()
        self._relay.send(kind, self._axes.angles(pose))
