"""Runs the checks of `linkbot doctor`, and lends a ROS node to the one that watches the robot."""

import os
import time
from collections.abc import Iterator
from typing import Any

from linkbot.nodes.plan import discovery_environment
from linkbot.stack.doctor import BASICS, SET_UP, Finding, run_check
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup


def examine(options: Options) -> Iterator[Finding]:
    """A fault that several checks run into is told once."""
    setup, told = Setup(options), set()
    for subject, check in (BASICS | {"robot": _ros_and_robot} | SET_UP).items():
        for finding in run_check(subject, check, setup):
            if finding.text not in told:
                told.add(finding.text)
                yield finding


def _ros_and_robot(setup: Setup) -> Iterator[Finding]:
    os.environ.update(discovery_environment(setup.options.discovery))
    try:
        import rclpy
        from rclpy.signals import SignalHandlerOptions

        import linkbot.messages.encode  # noqa: F401 (it needs every package of messages)

        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        node = rclpy.create_node(
            f"doctor_{os.getpid()}", namespace=setup.options.namespace, enable_rosout=False
        )
    except (ImportError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        cure = 'source its setup.bash, or install linkbot with its extra: "linkbot[ros]"'
        yield Finding("ROS", f"ROS 2 does not start ({cause}); {cure}.", "fault")
        return
    try:
        domain = node.context.get_domain_id()
        yield Finding("ROS", f"{rclpy.get_rmw_implementation_identifier()}, in domain {domain}.")
        yield from _watch(setup, node)
    finally:
        node.destroy_node()
        rclpy.shutdown()


def _watch(setup: Setup, node: Any) -> Iterator[Finding]:
    from rclpy.executors import SingleThreadedExecutor

    from linkbot.messages import decode
    from linkbot.messages.topics import TOPICS
    from linkbot.nodes.shell import message_type, quality
    from linkbot.stack.doctor_robot import Watch

    watch, executor = Watch(setup), SingleThreadedExecutor()
    if theirs := setup.kind.remap.get("image"):
        node.create_subscription(
            message_type(TOPICS["image"]),
            theirs,
            lambda image: watch.last.update(image=decode.picture(image)),
            quality(TOPICS["image"], reading=True),
        )

    def wait(seconds: float) -> None:
        executor.add_node(node)  # only now, since a backend may spin the node while it connects
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            executor.spin_once(timeout_sec=left)

    yield from watch.examine(node, wait)
