"""Talks to a running stack from a script."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import psutil
import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from linkbot.messages import decode, encode
from linkbot.messages.topics import TOPICS
from linkbot.nodes.plan import discovery_environment
from linkbot.nodes.shell import message_type, quality, ros_name
from linkbot.nodes.watchdog import running_nodes
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event


class Client:
    def __init__(self, namespace: str = "linkbot", discovery: str = "local") -> None:
        self._context = Context()
        with _environment(discovery_environment(discovery)):
            rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
            self.node = rclpy.create_node(f"client_{os.getpid()}", namespace=namespace, context=self._context)
        self._senders: dict[str, Any] = {}
        self._services = {name: self.node.create_client(Trigger, name) for name in ("stop", "resume")}
        self.events: list[Event] = self.watch("events")
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def watch(self, topic: str) -> list[Any]:
        """A list that grows with every value on the topic."""
        kind, values = TOPICS[topic], []
        convert = getattr(decode, kind.codec)
        self.node.create_subscription(
            message_type(kind),
            ros_name(topic),
            lambda message: values.append(convert(message)),
            quality(kind, True),
        )
        return values

    def send(self, topic: str, value: object) -> None:
        kind = TOPICS[topic]
        if topic not in self._senders:
            sender = self.node.create_publisher(message_type(kind), ros_name(topic), quality(kind, False))
            wait_for(sender.get_subscription_count, f"a reader of {topic}")
            time.sleep(0.2)  # the reader finds us a little later than we find it
            self._senders[topic] = sender
        self._senders[topic].publish(getattr(encode, kind.codec)(value))

    def say(
        self, sentence: str, until: Sequence[str] = ("done", "refused", "stopped"), seconds: float = 120
    ) -> list[Event]:
        """Send a sentence, and return the events up to one of the kinds in `until`."""
        first = len(self.events)
        self.send("heard", sentence)
        wait_for(
            lambda: any(event.kind in until for event in self.events[first:]), " or ".join(until), seconds
        )
        return self.events[first:]

    def call(self, service: str) -> bool:
        """`stop` or `resume`."""
        wait_for(self._services[service].service_is_ready, f"the service {service}")
        reply = self._services[service].call_async(Trigger.Request())
        wait_for(reply.done, f"an answer from {service}")
        return bool(reply.result().success)

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self.node.destroy_node()
        self._context.shutdown()

    def _spin(self) -> None:
        while not self._closing:
            self._executor.spin_once(timeout_sec=0.05)


@contextlib.contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    """DDS takes its settings from nowhere else, and a later child process must not inherit them."""
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


def wait_for(condition: Callable[[], object], what: str, seconds: float = 30) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise LinkbotError(
                f"Waited {seconds:g} s for {what}; check that the stack runs in this namespace."
            )
        time.sleep(0.005)


class Stack:
    """A command that runs the stack, as a child process."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # A stack that outlived a killed script would keep hold of the robot.
        command = ["setpriv", "--pdeathsig", "TERM", *command]
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True, start_new_session=True
        )
        self.lines: list[str] = []  # all that it has printed
        threading.Thread(target=self._read, daemon=True).start()

    def wait_until_ready(self, seconds: float = 120) -> None:
        def ready() -> bool:
            return any("Ready." in line for line in self.lines)

        wait_for(lambda: ready() or self.process.poll() is not None, "the stack to be ready", seconds)
        if not ready():
            raise LinkbotError(f"The stack ended before it was ready: {''.join(self.lines[-5:])}")

    def nodes(self) -> dict[str, psutil.Process]:
        return running_nodes(self.process.pid)

    def interrupt(self) -> int:
        """Ctrl-C. Returns the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(30)

    def _read(self) -> None:
        for line in self.process.stdout or ():
            self.lines.append(line)


@contextlib.contextmanager
def running_stack(*arguments: str) -> Iterator[Stack]:
    """`linkbot run` with these arguments, ready to listen."""
    stack = Stack([sys.executable, "-m", "linkbot", "run", *arguments])
    try:
        stack.wait_until_ready()
        yield stack
    finally:
        stack.interrupt()
