"""Starts the bridge alone, and joins calibration's `Remote` to it."""

import contextlib
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from linkbot.body.description import load_robot
from linkbot.calibration.remote import Remote
from linkbot.calibration.user import User
from linkbot.messages import decode
from linkbot.messages.topics import TOPICS
from linkbot.nodes.client import Client, Stack
from linkbot.nodes.shell import message_type, quality
from linkbot.stack.options import Options, backend_kind
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import JointTarget

_LONGEST_START = 90.0  # seconds


@contextlib.contextmanager
def remote_robot(options: Options, user: User) -> Iterator[Remote]:
    # A profile that does not exist: the bridge must not rely on the calibration that is being replaced.
    command = [sys.executable, "-m", "linkbot", "run", "--nodes", "bridge", "--profile", uuid.uuid4().hex]
    for name in ("robot", "backend", "address", "namespace", "discovery"):
        command.append(f"--{name}={getattr(options, name)}")
    with contextlib.ExitStack() as running:
        client = running.enter_context(contextlib.closing(Client(options.namespace, options.discovery)))
        bridge = Stack(command)
        running.callback(bridge.interrupt)

        def run(seconds: float, until: Callable[[], object]) -> bool:
            end, ticked = time.monotonic() + seconds, -remote.period
            while not until():
                if bridge.process.poll() is not None:
                    time.sleep(0.1)  # for its last words
                    last = bridge.lines[-1].strip() if bridge.lines else "The bridge has ended."
                    raise LinkbotError(last.removeprefix("Error: "))
                if (now := time.monotonic()) > end:
                    return False
                if now - ticked >= remote.period:
                    ticked = now
                    remote.tick(time.time())
                time.sleep(0.01)
            return True

        remote = Remote(client.send, time.time, run, load_robot(options.robot), user)
        for topic in remote.reads:
            kind, name = TOPICS[topic], backend_kind(options).remap.get(topic, topic)
            client.node.create_subscription(
                message_type(kind), name, partial(_receive, remote, topic), quality(kind, reading=True)
            )
        if not run(_LONGEST_START, lambda: remote.connected):
            raise LinkbotError("The robot does not report its joints; `linkbot doctor` tells why.")
        # The first message on a topic waits for its reader, which would make a real target too old.
        # The bridge starts latched, and declines this one.
        client.send(
            "joint_target", JointTarget(0, 0, "calibration", Motion((), np.zeros(1), np.zeros((1, 0))), True)
        )
        yield remote


def _receive(remote: Remote, topic: str, message: Any) -> None:
    with contextlib.suppress(LinkbotError):  # `Remote` reports it if no sound message follows
        remote.receive(topic, getattr(decode, TOPICS[topic].codec)(message), time.time())
