"""Processor time of the whole stack while a NAO waits for a command. Run it under tests/loopback.

The robot is the stand-in of tests/contract, over the real libqi, with its camera and microphone streaming.
Its own process is not counted, as it would run on the robot. It needs libqi:
after `make test-backends`, use .venv/peers/jazzy/bin/python.
"""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.storage.calibration import Calibration, save_calibration

TARGET = 15  # per cent of one core


@contextlib.contextmanager
def stand_in(folder):
    """The stand-in, and the arguments that reach it."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from contract.peers.nao import Qi

    peer = Qi(folder)
    save_calibration(Setup(Options()).calibration_file, Calibration(peer.layout, {}))
    peer.start()
    try:
        yield peer, ["--backend", "qi", "--address", peer.address]
    finally:
        peer.stop()


def wake(streams):
    """The client leaves again, since each reader costs the bridge a little."""
    with contextlib.closing(Client()) as client:
        turns, arm = client.watch("dialogue"), client.watch("arm")
        arrivals = [client.watch(topic) for topic in streams]

        def at_rest():
            if arm and arm[-1].kind == "latched":
                client.call("resume")
                time.sleep(0.5)
            return (
                turns
                and arm
                and (turns[-1].kind, arm[-1].kind, arm[-1]["unsettled"]) == ("ready", "free", "")
            )

        wait_for(at_rest, "the robot to wake", 60)
        wait_for(lambda: all(arrivals), " and ".join(streams))


def cpu_seconds(processes):
    return {name: sum(process.cpu_times()[:4]) for name, process in processes.items()}


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument(
        "--simulated", action="store_true", help="the built-in simulator, which has no target"
    )
    options = parser.parse_args()
    robot = contextlib.nullcontext((None, ["--headless"])) if options.simulated else stand_in(folder)
    with robot as (_, arguments), running_stack(*arguments) as stack:
        wake(["image", *["audio"] * (not options.simulated)])
        time.sleep(2)
        processes = {"launcher": psutil.Process(stack.process.pid), **stack.nodes()}
        before, printed = cpu_seconds(processes), len(stack.lines)
        time.sleep(options.seconds)
        shares = {
            name: 100 * (spent - before[name]) / options.seconds
            for name, spent in cpu_seconds(processes).items()
        }
        print("".join(stack.lines[printed:]), end="")  # a disturbance would show here
    for name, share in shares.items():
        print(f"{name:16} {share:5.1f} %")
    target = "" if options.simulated else f" (target: under {TARGET} %)"
    print(f"{'All':16} {sum(shares.values()):5.1f} % of one core{target}")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profiles:
        os.environ["XDG_DATA_HOME"] = profiles
        main(Path(profiles))
