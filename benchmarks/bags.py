"""Speed, memory and size of bags: records a simulated session, repeats it, and times the commands on it."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from mcap.reader import make_reader
from processes import linkbot

from linkbot.evaluation.simulation import Simulation
from linkbot.nodes.taping import taping
from linkbot.storage.bags.types import pack, parse
from linkbot.storage.bags.writer import BagWriter
from linkbot.values.paths import MODELS

SENTENCES = ["hit left fast", "point right slowly", "hit right slowly", "dance", "point left fast"]
PAUSE = 3.0  # seconds after each; the arms move for 70% of the time
FLUSH = 0.4e9  # nanoseconds, as the recorder's
MODEL = MODELS / "bells.safetensors"


def record(folder):
    with Simulation() as robot, taping(robot, folder, images=True):
        for sentence in SENTENCES:
            robot.say(sentence)
            robot.lockstep.run(PAUSE)


def repeat(source, folder, seconds, keep):
    """The session again and again with later stamps. `keep` gives each topic's new name, or nothing."""
    with next(source.glob("*.mcap")).open("rb") as stream:
        reader = make_reader(stream)
        files = {one.name: one.data for one in reader.iter_attachments() if keep("events")}
        entries = [
            (name, schema.name, message.log_time, parse(message.data, schema.name))
            for schema, channel, message in reader.iter_messages()
            if (name := keep(channel.topic.rpartition("/")[2]))
        ]
    length = int(entries[-1][2] / 1e9) + 1
    writer, flushed, rounds = BagWriter(folder, files), 0, max(1, round(seconds / length))
    for lap in range(rounds):
        for name, kind, nanoseconds, message in entries:
            if (now := nanoseconds + lap * length * 10**9) - flushed > FLUSH:
                flushed = now
                writer.flush()
            writer.add(name, kind, now, pack(message))
            if hasattr(message, "header"):
                message.header.stamp.sec += length
    writer.close()
    return rounds * length


def measure(title, bag, seconds, target, commands):
    size = sum(file.stat().st_size for file in bag.iterdir()) / 1e6 * 3600 / seconds
    print(f"{title}: {seconds / 60:.0f} min, {size:.0f} MB an hour on disk (target: 500)")
    for name in commands:
        arguments = [MODEL, bag, "--json"] if name == "eval" else [bag, "--json"]
        cost = linkbot(name, *arguments)
        results = json.loads(cost.output)["results"]
        right = f"{sum(one['right'] for one in results)} of {len(results)} right"
        goal = f"target: {target}x" if name == "eval" else "no target"
        print(
            f"  {name:7}{seconds / cost.seconds:5.0f}x real time "
            f"({goal}; {seconds / cost.processor_seconds:.0f}x by processor time), "
            f"{cost.megabytes:.0f} MB of memory (target: 500), {right}, load {os.getloadavg()[0]:.1f}",
            flush=True,
        )


KINDS = {
    "objects": ("linkbot's bag, with objects", 200, lambda topic: topic != "image" and f"/recorded/{topic}"),
    "own": (
        "A robot's own joints and sentences",
        200,
        {"joint_states": "/joint_states", "meaning": "/heard"}.get,
    ),
    "images": ("linkbot's bag, with images", 20, lambda topic: f"/recorded/{topic}"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--commands", default="eval,replay")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        record(source := Path(scratch) / "session")
        for kind in options.kinds:
            title, target, keep = KINDS[kind]
            seconds = repeat(source, bag := Path(scratch) / kind, 60 * options.minutes, keep)
            measure(title, bag, seconds, target, options.commands.split(","))


if __name__ == "__main__":
    main()
