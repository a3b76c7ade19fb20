"""Records a lockstep simulation as the recorder would a live run, for tests and benchmarks."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rclpy.serialization import serialize_message

from linkbot.evaluation.simulation import Simulation
from linkbot.messages import encode
from linkbot.messages.topics import TOPICS
from linkbot.stack.snapshot import take_snapshot
from linkbot.storage.bags.privacy import recorded_topics
from linkbot.storage.bags.types import full_name, pack, parse
from linkbot.storage.bags.writer import BagWriter


@contextlib.contextmanager
def taping(simulation: Simulation, folder: Path, images: bool = False) -> Iterator[BagWriter]:
    lockstep, writer = simulation.lockstep, BagWriter(folder, take_snapshot(simulation.setup))

    def write(topic: str, value: object) -> None:
        kind = TOPICS[topic]
        padded = serialize_message(getattr(encode, kind.codec)(value))
        message = pack(parse(padded, full_name(kind.type)))
        writer.add(f"/linkbot/recorded/{topic}", kind.type, round(lockstep.now * 1e9), message)

    for topic in recorded_topics(audio=False, images=images, listening=False):
        lockstep.tap(topic, partial(write, topic))
    with contextlib.closing(writer):
        lockstep.run(0.5)
        yield writer
        lockstep.run(0.5)
