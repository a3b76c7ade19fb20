"""The rclpy node around a part: carries its messages, ticks it, and reports its health."""

import importlib
import pkgutil
from functools import partial
from typing import Any

import msgspec
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_srvs.srv import Trigger

from linkbot.messages import decode, encode
from linkbot.messages.topics import TOPICS, Topic
from linkbot.nodes.post import Post
from linkbot.stack.graph import graph_nodes
from linkbot.stack.options import Options, make_options
from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.health import Health, Level
from linkbot.values.part import Part

_HEALTH_PERIOD = 0.5
_FAULT_PERIOD = 0.1
_BAD_MESSAGE_SHOWN = 3.0  # seconds
# What other software publishes to us, and what it should send.
_INPUTS = {"audio": "uncompressed 16-bit samples", "image": "uncompressed pixels", "heard": "sentences"}


class PartNode(Node):
    def __init__(self, name: str, restarted: bool = False) -> None:
        super().__init__(name, enable_rosout=False)
        options, steady = self._read_options(), Clock(clock_type=ClockType.STEADY_TIME)
        self._post = Post(self._simulated_time, None) if options.use_sim_time else Post()
        self.now = self._post.now
        self._unfed: set[str] = set()  # inputs on which nothing has arrived yet
        self._senders: dict[str, Any] = {}
        self._joined_readers: list[Any] = []
        self._bad_message = ("", 0.0)
        self._early: dict[str, object] = {}  # the last of what parts sent while they were being built
        setup = Setup(options, self.send, self.now, self)
        built = pkgutil.resolve_name(
            graph_nodes(setup.options)[name].builder or f"linkbot.stack.parts:{name}"
        )(setup)
        self.parts: list[Part] = built if isinstance(built, list) else [built]
        for part in self.parts:
            part.unjoined = self._unjoined
            self.create_timer(
                part.period, partial(self._tick, part), clock=None if options.use_sim_time else steady
            )
            for topic in part.reads:
                self._subscribe(part, topic)
        for topic in dict.fromkeys([*(topic for part in self.parts for topic in part.writes), "diagnostics"]):
            kind = TOPICS[topic]
            self._senders[topic] = self.create_publisher(
                message_type(kind), ros_name(topic), quality(kind, reading=False)
            )
        for early in list(self._early.items()):
            self.send(*early)
        for part in self.parts if restarted else ():
            part.recover(self.now())
        if name == "bridge":
            self.create_service(Trigger, "stop", partial(self._serve, "stop"))
            self.create_service(Trigger, "resume", partial(self._serve, "resume"))
        # Health goes out by the wall clock, so that a missing /clock can be reported too.
        self.health_timer = self.create_timer(_FAULT_PERIOD, self._report, clock=steady)

    def send(self, topic: str, value: object) -> None:
        if "diagnostics" not in self._senders:
            self._early[topic] = value
            return
        self._senders[topic].publish(getattr(encode, TOPICS[topic].codec)(self._post.outgoing(value)))

    def _simulated_time(self) -> float:
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def _read_options(self) -> Options:
        values = {"use_sim_time": self.get_parameter("use_sim_time").value}
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        for name, default in msgspec.structs.asdict(Options()).items():
            if name not in values:
                value = self.declare_parameter(name, None if default == () else default, descriptor).value
                values[name] = default if value is None else value
        return make_options(values)

    def _tick(self, part: Part) -> None:
        part.tick(self.now())

    def _subscribe(self, part: Part, topic: str) -> None:
        kind = TOPICS[topic]
        convert = getattr(decode, kind.codec)

        def receive(message: Any) -> None:
            self._unfed.discard(topic)
            try:
                value = self._post.incoming(topic, convert(message))
            except LinkbotError as error:
                self._bad_message = (f"On `{topic}`: {error}", self.now())
                return
            if value is not None:
                part.receive(topic, value, self.now())

        reader = self.create_subscription(
            message_type(kind), ros_name(topic), receive, quality(kind, reading=True)
        )
        if topic in _INPUTS:
            self._unfed.add(topic)
        if kind.joined:
            self._joined_readers.append(reader)

    def _serve(self, kind: str, request: Any, response: Any) -> Any:
        now = self.now()
        for part in self.parts:
            if "latch" in part.reads:
                part.receive("latch", Event(now, kind, fields={"reason": "The service was called."}), now)
        bridge: Any = self.parts[0]
        response.message = bridge.notice(now)
        response.success = (kind == "stop") == bridge.latched
        return response

    def _unjoined(self) -> list[str]:
        lonely = [reader.topic_name for reader in self._joined_readers if not reader.get_publisher_count()]
        writers = (writer for topic, writer in self._senders.items() if TOPICS[topic].joined)
        return lonely + [writer.topic_name for writer in writers if not writer.get_subscription_count()]

    def _mismatch(self) -> str:
        """DDS drops a publisher of another type in silence."""
        for topic in self._unfed:
            wanted = TOPICS[topic].type
            for sender in self.get_publishers_info_by_topic(self.resolve_topic_name(topic)):
                if (sent := sender.topic_type.replace("/msg/", "/")) != wanted:
                    return f"`{topic}` is sent as {sent}; send {_INPUTS[topic]} as {wanted}."
        return ""

    def _report(self) -> None:
        now = self.now()
        bad_message, since = self._bad_message
        fault = (now - since < _BAD_MESSAGE_SHOWN and bad_message) or " ".join(
            filter(None, (part.fault(now) for part in self.parts))
        )
        if not now:
            fault = "use_sim_time is set, and nothing is published on /clock."
        elif not fault and (lonely := self._unjoined()):
            fault = f"No node is at the other end of {', '.join(lonely)}."
        notices = [*(part.notice(now) for part in self.parts), self._mismatch()]
        if self.get_name() == "bridge":  # every node sees a jump of the clock, and one telling is enough
            notices.append(self._post.notice)
        message = " ".join(filter(None, [fault, *notices]))
        level = Level.ERROR if fault else Level.WARN if message else Level.OK
        self.send("diagnostics", [Health(now, self.get_fully_qualified_name(), level, message or "Working.")])
        # Quick reports while there is a fault let the user start the moment that it clears.
        self.health_timer.timer_period_ns = (_FAULT_PERIOD if fault else _HEALTH_PERIOD) * 1e9


def ros_name(topic: str) -> str:
    return f"/{topic}" if topic in ("diagnostics", "clock") else topic


def message_type(topic: Topic) -> Any:
    package, name = topic.type.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), name)


def quality(topic: Topic, reading: bool) -> QoSProfile:
    best_effort = reading and topic.delivery == "sensor"
    return QoSProfile(
        depth=1 if topic.delivery == "state" and not reading else topic.depth,
        reliability=ReliabilityPolicy.BEST_EFFORT if best_effort else ReliabilityPolicy.RELIABLE,
        durability=DurabilityPolicy.TRANSIENT_LOCAL
        if topic.delivery == "state"
        else DurabilityPolicy.VOLATILE,
    )
