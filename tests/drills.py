"""Strikes a live stack in mid-motion, and sees what comes of it. benchmarks/faults.py uses it too."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from reading import field, kinds, said

from linkbot.body.description import load_robot
from linkbot.nodes.client import wait_for
from linkbot.storage.profile import Profile
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.health import Level
from linkbot.values.meaning import parse_meaning

_PATIENCE = 90  # seconds


def teach():
    """A lesson that every fault must leave alone."""
    Profile("default").add("nao-commands", Example(parse_meaning("hit red fast"), ("smack", "red", "fast")))


def microphone_environment(plug):
    plug.touch()
    return {"PYTHONPATH": str(Path(__file__).with_name("unpluggable")), "MICROPHONE_PLUG": str(plug)}


@dataclass
class Result:
    held_after: (
        float | None
    )  # seconds from the fault to the last command that moved; None if the motion finished
    told: str  # all that the terminal showed
    largest_step: float  # between two commands, in seconds at the guard's top speed
    longest_pause: float  # seconds between two commands
    well_after: float  # seconds from the fault until every node was well again
    resumed: bool  # the taught sentence then moved the arm again


class Drill:
    def __init__(self, stack, client):
        self.stack, self.client = stack, client
        self.turns, self.arm, self.commands = map(client.watch, ("dialogue", "arm", "joint_commands"))
        self.health = client.watch("diagnostics")
        self._under_way = False
        self._top_speed = load_robot("nao").limits.speed

    def wait(self, condition, what):
        try:
            wait_for(lambda: condition() or self.stack.process.poll() is not None, what, _PATIENCE)
            assert self.stack.process.poll() is None
        except (LinkbotError, AssertionError) as error:
            raise AssertionError(f"No {what}:\n{''.join(self.stack.lines[-30:])}") from error

    def shows(self, text):
        first = len(self.stack.lines)
        self.wait(lambda: text in "".join(self.stack.lines[first:]), text)

    def run(self, fault):
        """`fault(drill)` returns when its cause is gone, or when the stack is left to mend it."""
        self._under_way = self._under_way or self._begin()
        nodes = set(self.stack.nodes())
        time.sleep(0.4)
        events, lines, commands = len(self.client.events), len(self.stack.lines), len(self.commands)
        struck = time.time()
        fault(self)
        self._wait_until_well(nodes)
        well = time.time()
        self.wait(lambda: self.arm[-1].kind != "moving", "end of the motion")
        time.sleep(0.3)
        held = self.arm[-1].kind == "latched"
        sent = self.commands[commands - 1 :]
        steps = np.abs(np.diff([one.angles for one in sent], axis=0, prepend=sent[0].angles[None]))
        told = " ".join([*self.stack.lines[lines:], said(self.client.events[events:])])
        resumed = self._under_way = self._begin()  # and the next fault strikes this motion
        moved_at = [one.stamp for one, step in zip(sent, steps, strict=True) if step.any()]
        held_after = max([struck, *moved_at]) - struck if held else None
        gaps = np.diff([one.stamp for one in sent], prepend=sent[0].stamp)
        pause = gaps[gaps < _PATIENCE].max()  # any longer is a jump of the clock
        return Result(held_after, told, steps.max() / self._top_speed, pause, well - struck, resumed)

    def _begin(self):
        self._settle()
        answer = self.client.say("smack red fast", until=["moving", "refused", "stopped"])
        return "moving" in kinds(answer) and field(answer, "meaning", "text") == ["hit red fast"]

    def _settle(self):
        def ready():
            if self.arm and self.arm[-1].kind == "latched":
                self.client.send("heard", "resume")
                time.sleep(0.3)
            if not (self.arm and self.turns):
                return False
            return (self.arm[-1].kind, self.arm[-1]["unsettled"], self.turns[-1].kind) == (
                "free",
                "",
                "ready",
            )

        self.wait(ready, "readiness")

    def _wait_until_well(self, nodes):
        first = len(self.health)

        def well():
            levels = {one.node.rpartition("/")[2]: one.level for (one,) in self.health[first:]}
            return all(levels.get(node, Level.ERROR) < Level.ERROR for node in nodes)

        self.wait(well, "report from every node")


def kill(name):
    def fault(drill):
        drill.stack.nodes()[name].kill()
        time.sleep(0.3)  # for its last report to arrive

    return fault


def freeze(name, seconds=None):
    """Without `seconds`, it is never thawed."""

    def fault(drill):
        node = drill.stack.nodes()[name]
        node.suspend()
        if seconds:
            time.sleep(seconds)
            node.resume()
        else:
            drill.shows("It has frozen")

    return fault


def unplug_the_microphone(drill):
    plug = Path(os.environ["MICROPHONE_PLUG"])
    plug.unlink()
    drill.shows("There is no microphone")
    first = len(drill.health)
    plug.touch()
    drill.wait(
        lambda: any(
            one.node.endswith("speech_in") and one.level == Level.OK for (one,) in drill.health[first:]
        ),
        "microphone",
    )


def start_a_second_copy(drill):
    command = [sys.executable, "-m", "linkbot", "run", "--say", "hit red fast"]
    second = subprocess.run(command, capture_output=True, text=True, timeout=_PATIENCE)
    drill.stack.lines.append(second.stderr)
