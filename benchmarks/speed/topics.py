"""Each path through the live graph, from an outside publisher. A case gives its median seconds."""

import contextlib
import statistics
import sys
import time

import cv2
import numpy as np
from live import Bench

from linkbot.evaluation.simulation import Simulation
from linkbot.nodes.client import Client, Stack, running_stack, wait_for
from linkbot.speech.voice import synthesise
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Picture

from . import inputs

ROUNDS = 5


@contextlib.contextmanager
def icub():
    with (
        running_stack("--robot", "icub", "--headless", "--microphone", "off"),
        contextlib.closing(Client()) as client,
    ):
        yield Bench(client, "icub")


def interrupted(bench, kind, cause):
    """The delay to an event, and to the hold that then ends the motion."""
    delay = bench.delay_to(kind, cause)
    time.sleep(0.1)
    hold = bench.delay_to("stopped", bench.call_stop)
    bench.settle()
    return delay, hold


def typed(kind, stopping=False):
    def case(count):
        with icub() as bench:
            rounds = [
                interrupted(bench, kind, lambda: bench.type(inputs.actions(count))) for _ in range(ROUNDS)
            ]
        return statistics.median(one[stopping] for one in rounds)

    return case


def spoken(count):
    """From the last sound. Ten actions would be longer than one breath, so the size counts words."""
    speech = synthesise(
        "describe scenes" if count == 2 else f"please {inputs.actions(4)}".replace(" and", "", 1)
    )
    with icub() as bench:
        return statistics.median(
            interrupted(bench, "heard", lambda: bench.play(speech))[0] for _ in range(ROUNDS)
        )


def seen(kilopixels):
    with Simulation() as robot:
        pictures = []
        robot.lockstep.tap("image", pictures.append)
        robot.lockstep.run(2)
    width = round((1000 * kilopixels * 4 / 3) ** 0.5)
    rgb = np.ascontiguousarray(cv2.resize(pictures[-1].rgb, (width, width * 3 // 4)))
    stack, delays = Stack([sys.executable, "-m", "linkbot", "run", "--nodes", "vision"]), []
    try:
        with contextlib.closing(Client()) as client:
            scenes = client.watch("scene")
            for _ in range(20):
                scenes.clear()
                client.send("image", Picture(sent := time.time(), rgb))
                with contextlib.suppress(LinkbotError):
                    wait_for(lambda: scenes, "a scene", 1)
                delays.append(time.time() - sent)
                time.sleep(0.15)
    finally:
        stack.interrupt()
    return statistics.median(delays)


CASES = [
    ("`heard` to `meaning`", "actions", 1, typed("meaning")),
    ("`heard` to the first joint command", "actions", 1, typed("moving")),
    ("`stop` to hold", "actions", 1, typed("moving", stopping=True)),
    ("`audio`, from its last sound, to the `heard` event", "words", 2, spoken),
    ("`image` to `scene`", "kilopixels", 77, seen),
]
