"""From the last demonstration by hand to the first obeyed command, live. Run it under tests/loopback."""

import contextlib
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from linkbot.body.description import load_robot
from linkbot.evaluation.guiding import wave
from linkbot.nodes.client import Client, running_stack

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from live_teaching import show_by_hand

NAO = load_robot("nao")


def lesson(number, seed):
    """Waves that differ in arm and height, so that each needs words of its own."""
    motion = wave(NAO, seed)
    poses = motion.poses[0] + (motion.poses - motion.poses[0]) * (1, 0.7, 0.45)[number // 2]
    if number % 2:
        return replace(motion, joints=NAO.arms["left"].joints, poses=poses * [1, -1, -1, -1, -1])
    return replace(motion, poses=poses)


with tempfile.TemporaryDirectory() as profiles:
    os.environ["XDG_DATA_HOME"] = profiles
    with running_stack("--headless", "--microphone", "off"), contextlib.closing(Client()) as client:
        for number, name in enumerate(["wave", "greet", "flap", "swing", "shrug"][: int((*sys.argv, 5)[1])]):
            client.events.clear()
            ended = show_by_hand(client, name, [lesson(number, 10 * number + take) for take in range(3)])
            events = client.say(name, until=["done", "refused"])
            assert events[-1].kind == "done", events[-1]
            obeyed = [event for event in events if event.kind == "moving"][-1].stamp
            print(f"Lesson {number + 1}: {obeyed - ended:.1f} s (target: 20 s)", flush=True)
