"""Speaks YARP to an iCub, under the Python of YARP's bindings. See `relay`."""

import contextlib
import ctypes
import itertools
import sys
import threading
import time
from typing import Any

from linkbot.backends.relay_end import RelayEnd, serve
from linkbot.backends.yarp_boards import Boards
from linkbot.backends.yarp_stream import STEP, Stream
from linkbot.values.errors import LinkbotError

_REOPEN = 1.5  # seconds of silence after which the robot's ports may have been started anew
_IMAGE_PERIOD = 0.1
_NAME_SERVER_WAIT = 2.0


def _join_network(settings: dict[str, Any]) -> Any:
    try:
        import yarp
    except ImportError as error:
        raise LinkbotError(
            f"{sys.executable} cannot import yarp; install its bindings as docs/backends/yarp.md says."
        ) from error
    yarp.Network.init()
    if not yarp.Network.checkNetwork(_NAME_SERVER_WAIT):
        raise LinkbotError(settings["no_server"])
    return yarp


class Eye:
    def __init__(self, yarp: Any, prefix: str, cameras: list[str]) -> None:
        self._network, self._name = yarp.Network, f"/linkbot{prefix}/image:i"
        sources = [f"{prefix}/{camera}" for camera in cameras]
        self._source = next(filter(self._network.exists, sources), "")
        self.port = yarp.BufferedPortImageRgb()
        if not (self._source and self.port.open(self._name) and self._connect()):
            raise LinkbotError(f"No camera answers at {' or '.join(sources)}; start the robot's left camera.")

    def watch(self, end: RelayEnd) -> None:
        seen_at = time.monotonic()
        while not end.ending.wait(_IMAGE_PERIOD):
            if (image := self.port.read(False)) is not None:
                seen_at = time.monotonic()
                pixels = ctypes.string_at(int(image.getRawImage()), image.getRawImageSize())
                end.send("image", image.width(), image.height(), image.getRowSize(), pixels)
            elif time.monotonic() - seen_at > _REOPEN:
                self._connect()
                seen_at = time.monotonic()

    def _connect(self) -> bool:
        return bool(self._network.connect(self._source, self._name))


def run(end: RelayEnd, settings: dict[str, Any]) -> None:
    yarp, prefix, parts = _join_network(settings), settings["prefix"], settings["parts"]
    if yarp.Network.exists(f"/linkbot{prefix}/image:i"):
        raise LinkbotError(f"Another linkbot is connected to {prefix}; end it first.")
    boards = Boards(yarp, prefix, parts)
    eye, limits = Eye(yarp, prefix, settings["cameras"]), boards.limits
    end.send(
        "ready", (limits, boards.angles, [axis for axis, mode in boards.modes.items() if mode == "fault"])
    )
    threading.Thread(target=eye.watch, args=(end,), daemon=True).start()
    stream = Stream(boards, end.orders.get()[1], settings["speed"], settings["period"])
    for count in itertools.count():
        now = time.monotonic()
        if end.ending.is_set():
            break
        while not end.orders.empty():
            kind, angles = end.orders.get()
            getattr(stream, kind)(angles, now)
        stream.step(now)
        if count % 2:
            end.send("state", stream.heard_at, stream.boards.angles, stream.state == "on", stream.halt(now))
        if now - stream.heard_at > _REOPEN:
            stream.boards.close()
            if not (boards_again := _reopen(end, yarp, prefix, parts)):
                return
            if boards_again.limits != limits:
                raise LinkbotError(f"{prefix} came back with other axes or limits; start linkbot again.")
            stream.boards = boards_again
        time.sleep(max(0, now + STEP - time.monotonic()))
    stream.release()
    stream.boards.close()
    eye.port.close()


def _reopen(end: RelayEnd, yarp: Any, prefix: str, parts: list[str]) -> Boards | None:
    while not end.ending.is_set():
        with contextlib.suppress(LinkbotError):
            return Boards(yarp, prefix, parts)
        end.ending.wait(0.5)
    return None


if __name__ == "__main__":
    serve(run)
