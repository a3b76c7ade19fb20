"""The node that writes the bag. It only listens, so nothing that befalls it reaches the robot."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from rclpy.clock import Clock, ClockType

from linkbot.messages.topics import TOPICS
from linkbot.nodes.shell import message_type, quality, ros_name
from linkbot.speech.audio import RATE
from linkbot.stack.graph import graph_nodes
from linkbot.stack.setup import Setup
from linkbot.stack.snapshot import take_snapshot
from linkbot.storage.bags.codecs import decoder
from linkbot.storage.bags.privacy import recorded_topics, without_overheard
from linkbot.storage.bags.types import full_name
from linkbot.storage.bags.writer import BagWriter, metadata_of_run
from linkbot.values.errors import LinkbotError
from linkbot.values.part import Part

FLUSH_PERIOD = 0.4  # seconds
_QUIET = 0.4  # seconds without joint readings, after which the bridge has had its last word
_QUIET_TURNS = 8
_DEPTH, _IMAGE_DEPTH = 500, 10  # messages that may wait while the disk is slow


class Recorder(Part):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.send)
        options, self._node = setup.options, setup.node
        self._folder = Path(options.record)
        listening = "speech_in" in graph_nodes(options)
        if listening:
            setup = Setup(msgspec.structs.replace(options, audio_rate=RATE, audio_channels=1))
        self._arrived: set[str] = set()
        self._bridge_at, self._quiet_turns = 0.0, 0
        self._failure = ""
        self._writer: BagWriter | None = None
        try:
            self._writer = writer = BagWriter(self._folder, take_snapshot(setup), options.run)
        except OSError as error:
            if not metadata_of_run(self._folder, options.run):
                raise LinkbotError(
                    f"Cannot record into {self._folder} ({error.strerror}); choose another folder."
                ) from error
            self._fail(error)  # started again in mid-run, which must not end the run
            return
        self._namespace = self._node.get_namespace().rstrip("/")
        self._on_wall_clock = not options.use_sim_time
        self._overhears = options.record_audio
        self._health: dict[str, tuple[int, str]] = {}
        self._read_health = decoder("diagnostics", full_name(TOPICS["diagnostics"].type))
        for topic, name in recorded_topics(options.record_audio, options.record_images, listening).items():
            self._subscribe(writer, topic, name)
        self._node.create_timer(
            FLUSH_PERIOD,
            partial(self._save, writer.flush),
            clock=Clock(clock_type=ClockType.STEADY_TIME),
        )

    def fault(self, now: float) -> str:
        """The run waits for this, so that its first event is in the bag."""
        joined = self._failure or {"arm", "dialogue"} <= self._arrived
        return "" if joined else "The stack's topics do not arrive yet."

    def notice(self, now: float) -> str:
        return self._failure

    def wind_down(self, now: float) -> bool:
        """Stay for the bridge's last events. Turns count as well as time, in case this process is behind."""
        self._quiet_turns += 1
        return self._quiet_turns < _QUIET_TURNS or time.monotonic() - self._bridge_at < _QUIET

    def close(self, now: float) -> None:
        if self._writer:
            self._save(self._writer.close)

    def _subscribe(self, writer: BagWriter, topic: str, name: str) -> None:
        kind = TOPICS[topic]
        delivery = quality(kind, reading=True)
        delivery.depth = _IMAGE_DEPTH if kind.type == "sensor_msgs/Image" else max(kind.depth, _DEPTH)

        def receive(message: bytes, about: dict[str, Any]) -> None:
            self._arrived.add(topic)
            if topic in ("joint_states", "events"):
                self._bridge_at, self._quiet_turns = time.monotonic(), 0
            # The time of arrival stays true while this process waits for the processor or the disk.
            arrived = self._on_wall_clock and about["received_timestamp"]
            if kept := self._kept(topic, message):
                nanoseconds = arrived or self._node.get_clock().now().nanoseconds
                writer.add(f"{self._namespace}/recorded/{name}", kind.type, nanoseconds, kept)

        self._node.create_subscription(message_type(kind), ros_name(topic), receive, delivery, raw=True)

    def _kept(self, topic: str, message: bytes) -> bytes:
        if topic == "utterance" and not self._overhears:
            return without_overheard(message)
        return b"" if topic == "diagnostics" and not self._is_news(message) else message

    def _is_news(self, message: bytes) -> bool:
        """Every node on the network reports its health, again and again. Keep what changes for ours."""
        try:
            reports = [
                one for one in self._read_health(message) if one.node.rpartition("/")[0] == self._namespace
            ]
        except LinkbotError:
            return False
        before = self._health
        self._health = before | {one.node: (one.level, one.message) for one in reports}
        return self._health != before

    def _save(self, save: Callable[[], None]) -> None:
        try:
            save()
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> None:
        self._failure = (
            f"The recording in {self._folder} has ended early ({error.strerror}); the robot goes on."
        )


def build(setup: Setup) -> Part:
    return Recorder(setup)
