"""The graph over two hosts: network namespaces of our own, joined by a virtual cable."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from linkbot.nodes.client import Stack, wait_for

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, or tests/loopback, to make namespaces")


class Host:
    def __init__(self, running):
        self._running = running
        self._holder = subprocess.Popen(["unshare", "--net", "sleep", "600"])
        running.callback(self._holder.wait)
        running.callback(self._holder.kill)
        self.pid = self._holder.pid
        own = Path("/proc/self/ns/net").readlink()
        wait_for(lambda: Path(f"/proc/{self.pid}/ns/net").readlink() != own, "the namespace")
        self._inside = ["nsenter", "--target", str(self.pid), "--net"]

    def ip(self, *commands):
        for command in commands:
            subprocess.run([*self._inside, "ip", *command.split()], check=True)

    def run(self, *arguments):
        stack = Stack([*self._inside, sys.executable, "-m", "linkbot", "run", "--speech", "off", *arguments])
        self._running.callback(stack.interrupt)
        return stack


def test_the_job_runs_and_a_cut_link_holds_the_arm():
    with contextlib.ExitStack() as running:
        robot, laptop = Host(running), Host(running)
        robot.ip(f"link add cable type veth peer name cable netns {laptop.pid}")
        for host, address in ((robot, "192.0.2.1/24"), (laptop, "192.0.2.2/24")):
            host.ip("link set lo up", f"addr add {address} dev cable", "link set cable up")
        laptop.run("--discovery", "subnet", "--nodes", "language_core,supervisor,vision,speech_out")
        stack = robot.run("--discovery", "subnet", "--nodes", "bridge,sim_camera,terminal", "--json")
        stack.wait_until_ready()

        def events(kind):
            printed = (json.loads(line) for line in list(stack.lines) if line.startswith("{"))
            return [event for event in printed if event["event"] == kind]

        print("hit green fast\nhit red slowly", file=stack.process.stdin, flush=True)
        wait_for(lambda: len(events("moving")) == 2, "the second motion", 60)
        laptop.ip("link set cable down")
        wait_for(lambda: events("stopped"), "the hold")
        assert events("stopped")[0]["reason"] == "The motion's commands no longer arrive."
        assert [event["object"] for event in events("touched")] == ["green"]
