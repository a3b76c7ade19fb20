"""NAO's eight bell behaviours and iCub's skills in Gazebo, through the camera and the live stack.

Run it under tests/loopback, with `gz` on PATH. The judges are those of the built-in simulator, and they
read Gazebo's own poses and contacts.
"""

import argparse
import contextlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from types import SimpleNamespace

from linkbot.body import bells
from linkbot.evaluation.bell_score import BellJudge
from linkbot.evaluation.table_score import TableJudge
from linkbot.messages import decode
from linkbot.messages.topics import TOPICS
from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.nodes.shell import message_type, quality
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.meaning import Meaning, Predicate

PARTITION = f"benchmark{os.getpid()}"
TABLE = "drum,guitar,violin,blue"
SKILLS = {
    "point": [(f"point to the {name}", name) for name in ("drum", "guitar", "violin")],
    "push": [(f"push the {name}", name) for name in ("drum", "guitar", "violin")],
    "touch": [("touch the guitar", "guitar")],
    "put": [("put the guitar on the left", "guitar", "left"), ("put the drum on the right", "drum", "right")],
    "grasp": [("grasp the violin", "violin")],
}


class Truth:
    """Gazebo's poses and contacts, by its own command line."""

    def __init__(self, running, setup):
        self._names = [thing.name for thing in setup.objects]
        self._poses, self._touched_at = {}, {}
        for topic, take in (("/world/linkbot/dynamic_pose/info", self._pose), ("/contacts", self._contact)):
            echo = subprocess.Popen(
                ["gz", "topic", "--echo", "--json-output", "--topic", topic],
                env=os.environ | {"GZ_PARTITION": PARTITION, "GZ_IP": "127.0.0.1"},
                stdout=subprocess.PIPE,
            )
            running.callback(echo.terminate)
            threading.Thread(target=self._read, args=(echo.stdout, take), daemon=True).start()
        wait_for(lambda: self._poses, "Gazebo's poses")

    def objects(self):
        return {name: tuple(self._poses[name]["position"].get(a, 0) for a in "xyz") for name in self._names}

    def touching(self):
        return [name for name in self._names if time.monotonic() - self._touched_at.get(name, 0) < 0.2]

    def knocked_over(self):
        turns = {name: self._poses[name]["orientation"] for name in self._names}
        tilted = [name for name, q in turns.items() if q.get("x", 0) ** 2 + q.get("y", 0) ** 2 > 0.05]
        return [name for name in tilted if name not in self.touching()]

    def _read(self, lines, take):
        for line in lines:
            with contextlib.suppress(ValueError):  # the last line may be cut short
                take(json.loads(line))

    def _pose(self, message):
        self._poses = {pose["name"]: pose for pose in message["pose"]}

    def _contact(self, message):
        for contact, side in itertools.product(message["contact"], ("collision1", "collision2")):
            self._touched_at[contact[side]["name"].split("::")[0]] = time.monotonic()


class Live:
    """The live stack, in the shape in which the judges know a lockstep simulation."""

    def __init__(self, running, robot, scene):
        self.setup, self.lockstep, self.now = Setup(make_options({"robot": robot, "scene": scene})), self, 0.0
        self._client = client = running.enter_context(contextlib.closing(Client()))
        self._turns = client.watch("dialogue")
        self.tap("joint_states", lambda joints: setattr(self, "now", joints.stamp))
        options = ["--robot", robot, "--scene", scene, "--address", PARTITION, "--speech", "off"]
        running.enter_context(running_stack("--backend", "gazebo", "--headless", "--frozen", *options))
        self.bridge = SimpleNamespace(backend=Truth(running, self.setup) if robot == "icub" else None)
        self.run(1)
        self._began = self.now, time.monotonic()

    def tap(self, topic, listener):
        kind = TOPICS[topic]
        self._client.node.create_subscription(
            message_type(kind),
            topic,
            lambda message: listener(getattr(decode, kind.codec)(message)),
            quality(kind, reading=True),
        )

    def run(self, seconds):
        end = self.now + seconds
        wait_for(lambda: self.now >= end, "simulated time to pass")

    def say(self, sentence):
        events = self._client.say(sentence)
        wait_for(lambda: self._turns[-1].kind != "acting", "the robot to rest")
        return events

    def speed(self):
        return (self.now - self._began[0]) / (time.monotonic() - self._began[1])


def bell_trials(running):
    """By colour, so that only the camera can tell the side."""
    colours = {"left": "blue", "right": "red"}
    live = Live(running, "nao", ",".join(colours.values()))
    judge = BellJudge(live)
    for verb, side, speed in itertools.product(bells.VERBS, bells.SIDES, bells.TICKS):
        sentence = f"{verb} {colours[side]} {speed}"
        yield sentence, judge.trial(sentence, verb, side, speed).fault, live


def table_trials(running, skills):
    live = Live(running, "icub", TABLE)
    judge = TableJudge(live)
    for skill in skills:
        for sentence, *arguments in SKILLS[skill]:
            yield sentence, judge.trial(Meaning((Predicate(skill, tuple(arguments)),)), sentence).fault, live


SETS = {
    "bells": bell_trials,
    "point-and-push": lambda running: table_trials(running, ["point", "push"]),
    "handling": lambda running: table_trials(running, ["touch", "put", "grasp"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SETS)
    only, wrong = parser.parse_args().only, 0
    for name in [only] if only else SETS:
        with contextlib.ExitStack() as running:
            faults = []
            for sentence, fault, live in SETS[name](running):  # noqa: B007 (the last `live` is used below)
                print(f"  {sentence}: {fault or 'right'}", flush=True)
                faults.append(fault)
            print(f"{name}: {faults.count('')} of {len(faults)} right (target: all)")
            print(f"{name}: {live.speed():.2f} times real time (target: 1); load {os.getloadavg()[0]:.1f}")
            wrong += len(faults) - faults.count("")
    return bool(wrong)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profiles:
        os.environ["XDG_DATA_HOME"] = profiles
        sys.exit(main())
