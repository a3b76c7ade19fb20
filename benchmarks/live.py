"""Delays, jitter, start-up and memory of the live stack with its simulator. Run it under tests/loopback."""

import argparse
import contextlib
import os
import tempfile
import time

import numpy as np
import psutil

from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise

SENTENCES = {
    "nao": [
        "hit red slowly",
        "please point at the green bell fast",
        "hit the right bell quickly",
        "point left slowly",
    ],
    "icub": [
        "point to the violin",
        "before you put the guitar on the left point to the violin",
        "touch the guitar",
    ],
}
BLOCK = RATE // 50


def report(name, figure, target, unit):
    print(f"{name:44} {figure:8.1f} {unit:3} (target: {target} {unit})", flush=True)


def p95(delays):
    return 1000 * np.percentile(delays, 95)


class Bench:
    def __init__(self, client, robot):
        self.client, self.sentences = client, SENTENCES[robot]
        self.commands, self.turns = client.watch("joint_commands"), client.watch("dialogue")
        self.noise = np.random.default_rng(0)
        client.send("heard", " ")
        self.play(np.zeros(BLOCK))

    def play(self, speech):
        """Stream it in real time in a quiet room. Returns when its last sound was due."""
        loud = np.flatnonzero(np.abs(speech) > 0.02 * np.abs(speech).max())
        samples = np.pad(speech, (RATE // 2, RATE)).astype(float)
        samples = (samples + self.noise.normal(0, 20, len(samples))).astype(np.int16)
        start = time.time()
        for first in range(0, len(samples), BLOCK):
            time.sleep(max(0, start + (first + BLOCK) / RATE - time.time()))
            self.client.send("audio", samples[first : first + BLOCK])
        return start + 0.5 + (loud[-1] if len(loud) else 0) / RATE

    def delay_to(self, kind, cause):
        """Seconds from the cause to the bridge's event. Both are stamped with this machine's clock."""
        first = len(self.client.events)
        caused = cause()
        wait_for(lambda: any(event.kind == kind for event in self.client.events[first:]), kind)
        return next(event.stamp for event in self.client.events[first:] if event.kind == kind) - caused

    def type(self, sentence):
        sent = time.time()
        self.client.send("heard", sentence)
        return sent

    def call_stop(self):
        called = time.time()
        self.client.call("stop")
        return called

    def settle(self):
        self.client.call("resume")
        wait_for(lambda: self.turns[-1].kind == "ready", "the robot to rest", 90)
        time.sleep(0.3)

    def rounds(self, count):
        """Each round starts a motion by keyboard and by voice, and stops them by service and by voice."""
        spoken, stop = [synthesise(sentence) for sentence in self.sentences], synthesise("stop")
        for number in range(count):
            pick = number % len(spoken)
            typed = self.delay_to("moving", lambda: self.type(self.sentences[pick]))  # noqa: B023
            time.sleep(0.5)
            service = self.delay_to("stopped", self.call_stop)
            self.settle()
            speech = self.delay_to("moving", lambda: self.play(spoken[pick]))  # noqa: B023
            voice = self.delay_to("stopped", lambda: self.play(stop))
            self.settle()
            yield typed, speech, service, voice


def lateness(stamps, period):
    """How long after its due time each tick came, taking the earliest as on time."""
    stamps = np.array(stamps)
    phase = np.angle(np.exp(2j * np.pi * (stamps - stamps[0]) / period).mean()) / (2 * np.pi) * period
    offsets = (stamps - stamps[0] - phase + period / 4) % period
    skipped = np.maximum(np.diff(stamps, prepend=stamps[0]) - period, 0)
    return np.maximum(offsets - np.percentile(offsets, 1), skipped)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robot", default="nao", choices=SENTENCES)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    arguments = ("--robot", options.robot, "--headless", "--microphone", "off")
    with running_stack(*arguments):
        pass  # fills the caches
    started = time.monotonic()
    with running_stack(*arguments) as stack, contextlib.closing(Client()) as client:
        report("Ready to listen, warm start", time.monotonic() - started, 5, "s")
        bench = Bench(client, options.robot)
        ticks = client.watch("joint_states")
        typed, speech, service, voice = zip(*bench.rounds(options.rounds), strict=True)
        report("Typed sentence to first joint command, p95", p95(typed), 50, "ms")
        report("End of speech to first joint command, p95", p95(speech), 600, "ms")
        report("Stop service to hold, p95", p95(service), 40, "ms")
        report("End of a spoken stop to hold, p95", p95(voice), 500, "ms")
        late = lateness([joints.stamp for joints in ticks], 0.02)
        report("Bridge tick after its due time, p99", 1000 * np.percentile(late, 99), 5, "ms")
        root = psutil.Process(stack.process.pid)
        processes = [root, *root.children(recursive=True)]
        report(
            "Memory of all processes (PSS)",
            sum(p.memory_full_info().pss for p in processes) / 1e6,
            1000,
            "MB",
        )
        print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profiles:
        os.environ["XDG_DATA_HOME"] = profiles
        main()
