"""Runs one node: `python -m linkbot.nodes NAME --ros-args ...`."""

import gc
import os
import signal
import sys
import time

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from linkbot.nodes.plan import CANNOT_START, LONGEST_WIND_DOWN
from linkbot.nodes.shell import PartNode
from linkbot.values.errors import LinkbotError


def run_node(name: str) -> None:
    parent, signals = os.getppid(), []
    # rclpy's own handler would close the context before a hold could be sent.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: signals.append(number))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = PartNode(name)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    gc.freeze()  # a full collection of the imports would make a tick late
    try:
        # `ros2 launch` orphans its nodes when it is terminated.
        while not (signals or os.getppid() != parent or any(part.finished for part in node.parts)):
            executor.spin_once(timeout_sec=0.1)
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
