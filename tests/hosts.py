"""The graph over two hosts: network namespaces of our own, joined by a virtual cable."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

from linkbot.nodes.client import Stack, wait_for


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

    def plugged_in(self):
        """DDS ignores an interface that is not yet running, which takes the kernel up to a second."""
        return b"state UP" in subprocess.check_output([*self._inside, "ip", "link", "show", "cable"])

    def run(self, *arguments):
        stack = Stack([*self._inside, sys.executable, "-m", "linkbot", "run", "--speech", "off", *arguments])
        self._running.callback(stack.interrupt)
        return stack


def cut_the_link():
    """Ring a bell, and cut on the way to the other. Returns the last event of each kind, and when."""
    with contextlib.ExitStack() as running:
        robot, laptop = Host(running), Host(running)
        robot.ip(f"link add cable type veth peer name cable netns {laptop.pid}")
        for host, address in ((robot, "192.0.2.1/24"), (laptop, "192.0.2.2/24")):
            host.ip("link set lo up", f"addr add {address} dev cable", "link set cable up")
        wait_for(lambda: robot.plugged_in() and laptop.plugged_in(), "the cable")
        laptop.run("--discovery", "subnet", "--nodes", "language_core,supervisor,vision,speech_out")
        stack = robot.run("--discovery", "subnet", "--nodes", "bridge,sim_camera,terminal", "--json")
        stack.wait_until_ready()

        def events():
            return [json.loads(line) for line in list(stack.lines) if line.startswith("{")]

        def count(kind):
            return sum(event["event"] == kind for event in events())

        print("hit green fast\nhit red slowly", file=stack.process.stdin, flush=True)
        wait_for(lambda: count("moving") == 2, "the second motion", 60)
        cut_at = time.time()
        laptop.ip("link set cable down")
        wait_for(lambda: count("stopped"), "the hold")
        return {event["event"]: event for event in events()}, cut_at
