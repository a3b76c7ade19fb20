"""Runs Gazebo and speaks its transport, under the Python of Gazebo's bindings. See `relay`."""

import contextlib
import ctypes
import importlib
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from linkbot.backends.relay_end import RelayEnd, serve
from linkbot.values.errors import LinkbotError

# The numbers in the names of gz.transport and gz.msgs, for each major version of gz sim: Harmonic, Ionic.
_BINDINGS = {"8": (13, 10), "9": (14, 11)}
_MESSAGES = {name: name.lower() for name in ("Boolean", "Contacts", "Double", "Image", "Model")} | {
    "GUICamera": "gui_camera"
}
_PR_SET_PDEATHSIG = 1
_NICE = 10  # a slow simulator only slows the clock, but a starved bridge holds the arms


def _bindings() -> tuple[str, Any, dict[str, Any]]:
    """The version of gz sim, its transport's node, and the types of message."""
    listed = subprocess.run(["gz", "sim", "--versions"], capture_output=True, text=True).stdout.split()
    versions = [version for version in listed if version.partition(".")[0] in _BINDINGS]
    if not versions:
        raise LinkbotError("The `gz` on PATH has neither Harmonic nor Ionic; install gz-sim8 or gz-sim9.")
    for version in versions:
        transport, messages = _BINDINGS[version[0]]
        with contextlib.suppress(ImportError):
            types = {
                name: getattr(importlib.import_module(f"gz.msgs{messages}.{module}_pb2"), name)
                for name, module in _MESSAGES.items()
            }
            return version, importlib.import_module(f"gz.transport{transport}").Node(), types
    raise LinkbotError(
        f"{sys.executable} cannot import gz.transport{transport} and gz.msgs{messages}; "
        "install Gazebo's Python bindings as docs/backends/gazebo.md says."
    )


def _launch(version: str, *arguments: str) -> "subprocess.Popen[bytes]":
    def prepare() -> None:
        os.nice(_NICE)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # it ends with us, however we end

    return subprocess.Popen(["gz", "sim", "--force-version", version, *arguments], preexec_fn=prepare)


def _aim_window(end: RelayEnd, node: Any, types: dict[str, Any], pose: dict[str, Any]) -> None:
    """It opens on a view from six metres away."""
    service, camera = "/gui/move_to/pose", types["GUICamera"]
    while not end.ending.wait(0.5):
        if service in node.service_list():
            node.request(service, camera(pose=pose), camera, types["Boolean"], 1000)
            return


def _seconds(message: Any) -> float:
    return float(message.header.stamp.sec + 1e-9 * message.header.stamp.nsec)


class Senses:
    """Passes on what Gazebo publishes, once it has sent both joints and an image."""

    def __init__(self, end: RelayEnd, joints: list[str], period: float) -> None:
        self._end, self._joints, self._period = end, joints, period
        self._tick = -1
        self.sees, self.ready = threading.Event(), False

    def on_joints(self, model: Any) -> None:
        time = _seconds(model)
        # Gazebo publishes at every step of its physics.
        tick = int(time / self._period + 1e-6)
        if self.ready and tick != self._tick:
            self._tick = tick
            angles = {joint.name: joint.axis1.position for joint in model.joint}
            self._end.send("joints", time, [angles[name] for name in self._joints])

    def on_image(self, image: Any) -> None:
        self.sees.set()
        if self.ready:
            self._end.send("image", _seconds(image), image.width, image.height, image.data)

    def on_contacts(self, contacts: Any) -> None:
        names = {side.name for each in contacts.contact for side in (each.collision1, each.collision2)}
        if self.ready:
            self._end.send("contacts", _seconds(contacts), sorted(names))


def run(end: RelayEnd, settings: dict[str, Any]) -> None:
    version, node, types = _bindings()
    senses = Senses(end, settings["joints"], settings["period"])
    servos = [node.advertise(f"/servo/{name}", types["Double"]) for name in settings["joints"]]
    node.subscribe(types["Model"], "/joints", senses.on_joints)
    node.subscribe(types["Image"], "/camera", senses.on_image)
    node.subscribe(types["Contacts"], "/contacts", senses.on_contacts)
    with tempfile.TemporaryDirectory(prefix="linkbot-gazebo-") as folder:
        world = Path(folder) / "world.sdf"
        world.write_text(settings["world"], encoding="utf-8")
        server = _launch(
            version, "-s", "-r", *([] if settings["window"] else ["--headless-rendering"]), str(world)
        )
        while not (senses.sees.is_set() and all(servo.has_connections() for servo in servos)):
            if end.ending.wait(0.02):
                return
            if server.poll() is not None:
                raise LinkbotError(settings["no_start"])
    if settings["window"]:
        _launch(version, "-g")
        threading.Thread(target=_aim_window, args=(end, node, types, settings["view"]), daemon=True).start()
    end.send("ready", version)
    senses.ready = True
    sent = [0.0] * len(servos)
    while server.poll() is None and not end.ending.is_set():
        with contextlib.suppress(queue.Empty):
            _, angles = end.orders.get(timeout=0.05)
            for servo, angle, last in zip(servos, angles, sent, strict=True):
                if angle != last:
                    servo.publish(types["Double"](data=angle))
            sent = angles
    server.kill()
    server.wait()


if __name__ == "__main__":
    serve(run)
