"""Ends a node that has frozen, so that it is started again like one that died."""

import contextlib
import math
import os
import socket
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass

import psutil

from linkbot.stack.log import log

PERIOD = 0.5  # seconds
FROZEN = 5.0  # seconds without a pulse, and without work done
SPINNING = 120.0  # seconds without a pulse, however hard it works
_AT_WORK = 0.1  # of a core; the threads of DDS use less


@dataclass
class _Silence:
    seconds: float = 0.0
    idle: float = 0.0
    cpu: float = math.inf


def running_nodes(launcher: int) -> dict[str, psutil.Process]:
    nodes = {}
    for child in psutil.Process(launcher).children():
        with contextlib.suppress(psutil.Error, ValueError):
            words = child.cmdline()
            nodes[words[words.index("linkbot.nodes") + 1]] = child
    return nodes


class Watchdog:
    """Lives in the launcher. It counts its own turns, not time, so that Ctrl-Z or a suspend ends no node."""

    def __init__(self, address: str, names: Collection[str]) -> None:
        self._names = names
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        self._socket.bind(f"\0{address}")
        self._silences: dict[int, _Silence] = {}  # of each process that has ever had a pulse
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._socket.close()

    def _work(self) -> None:
        while not self._closing.wait(PERIOD):
            with contextlib.suppress(BlockingIOError):
                while True:
                    self._silences[int.from_bytes(self._socket.recv(4), "little")] = _Silence()
            for pid, silence in list(self._silences.items()):
                silence.seconds += PERIOD
                if silence.seconds > 2 * PERIOD:
                    with contextlib.suppress(psutil.Error):
                        self._examine(pid, silence)

    def _examine(self, pid: int, silence: _Silence) -> None:
        nodes = running_nodes(os.getpid())
        name = next((name for name, node in nodes.items() if node.pid == pid), "")
        if name not in self._names:
            del self._silences[pid]
            return
        node = nodes[name]
        before, silence.cpu = silence.cpu, sum(node.cpu_times()[:2])
        # One that waits for the processor or the disk would be no better off for a new start.
        waits = node.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        silence.idle = 0 if waits or silence.cpu - before > _AT_WORK * PERIOD else silence.idle + PERIOD
        if silence.idle >= FROZEN or silence.seconds >= SPINNING:
            node.kill()
            log(f"{name}: It has frozen, so it is ended.")


class Pulse:
    """A node's sign of life."""

    def __init__(self, address: str) -> None:
        self._address = f"\0{address}"
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        self._sent_at = -math.inf

    def beat(self) -> None:
        if (now := time.monotonic()) - self._sent_at >= PERIOD:
            self._sent_at = now
            with contextlib.suppress(OSError):  # the launcher is busy, or has ended
                self._socket.sendto(os.getpid().to_bytes(4, "little"), self._address)
