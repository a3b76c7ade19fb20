"""Runs one node: `python -m linkbot.nodes NAME --ros-args ...`."""

import contextlib
import ctypes
import gc
import os
import platform
import signal
import struct
import sys
import threading
import time
from pathlib import Path

import rclpy
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.experimental import EventsExecutor
from rclpy.signals import SignalHandlerOptions

from linkbot.nodes.plan import CANNOT_START, LONGEST_WIND_DOWN, RUN_FOLDER
from linkbot.nodes.shell import PartNode
from linkbot.nodes.watchdog import Pulse
from linkbot.values.errors import LinkbotError


def _wake_ahead_of_others() -> None:
    """Ask for a short scheduler slice, which Linux from 6.12 on serves first. It needs no privileges."""
    if sched_setattr := {"x86_64": 314, "aarch64": 274}.get(platform.machine()):
        request = struct.pack("IIQiIQQQ", 48, 0, 0, os.nice(0), 0, 100_000, 0, 0)
        ctypes.CDLL(None).syscall(sched_setattr, 0, request, 0)


def _keep_timers_going(node: PartNode) -> None:
    """Builds for an old glibc, as on PyPI, sleep by the wall clock even for steady timers.

    Set back by an hour, it would silence the node for an hour. Resetting one timer sets all going again.
    """
    lead = time.time() - time.monotonic()
    with contextlib.suppress(InvalidHandle):  # the node has ended
        while True:
            time.sleep(0.1)
            before, lead = lead, time.time() - time.monotonic()
            if lead < before - 0.01:
                node.health_timer.reset()


def _ran_before(mark: Path) -> bool:
    """A file can be removed even when the disk is full."""
    gone = not mark.exists()
    mark.unlink(missing_ok=True)
    return gone


def run_node(name: str) -> None:
    parent, signals = os.getppid(), []
    # rclpy's own handler would close the context before a hold could be sent.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: signals.append(number))
    if name == "bridge":
        _wake_ahead_of_others()  # before DDS starts its threads, which inherit it
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    folder = Path(os.environ.get(RUN_FOLDER, ""))  # unset if the node was started by hand
    node, pulse = PartNode(name, bool(folder.name) and _ran_before(folder / name)), Pulse(folder.name)
    # The usual executor costs three times as much for each message, but only it can take one undecoded.
    # The events executor also loses ticks when /clock comes in a burst.
    usual = node.get_parameter("use_sim_time").value or any(reader.raw for reader in node.subscriptions)
    executor = SingleThreadedExecutor() if usual else EventsExecutor()
    executor.add_node(node)
    threading.Thread(target=_keep_timers_going, args=(node,), daemon=True).start()
    gc.freeze()  # a full collection of the imports would make a tick late
    try:
        # `ros2 launch` orphans its nodes when it is terminated.
        while not (signals or os.getppid() != parent or any(part.finished for part in node.parts)):
            executor.spin_once(timeout_sec=0.25)
            pulse.beat()
        deadline = time.monotonic() + LONGEST_WIND_DOWN
        while time.monotonic() < deadline and any([part.wind_down(node.now()) for part in node.parts]):  # noqa: C419
            executor.spin_once(timeout_sec=0.05)
    finally:
        for part in reversed(node.parts):
            part.close(node.now())
        node.destroy_node()
        rclpy.shutdown()


def main() -> None:
    try:
        run_node(sys.argv[1])
    except BrokenPipeError:
        os._exit(0)  # whoever read the events has had enough
    except (LinkbotError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(CANNOT_START)


if __name__ == "__main__":
    main()
