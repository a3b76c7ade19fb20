"""Every fault in mid-motion, against real processes. Run it under tests/loopback.

It mounts a small tmpfs for the disk that fills. The clock jumps in the stack's processes alone,
through wrong_clock.c, which needs `cc`. `--nao` uses the stand-in NAO of tests/contract.
"""

import argparse
import contextlib
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from idle import stand_in

from linkbot.backends.follower import STALE
from linkbot.body.guard import LONGEST_STEP
from linkbot.nodes.client import Client, running_stack

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import drills

LATEST_HOLD = STALE + 0.1
# The arms hold when one of these is gone, and the user hears this.
HOLDING = {"bridge": ("had to start again", "held up"), "language_core": ("no longer arrive",) * 2}


def node_faults(name):
    """Each fault's name, what strikes, whether the arm must hold, and what the user must be told."""
    holds, (killed, frozen) = name in HOLDING, HOLDING.get(name, ("starting again", "no longer answers"))
    yield f"kill {name}", drills.kill(name), holds, killed
    # Nobody is left to tell of a frozen terminal, and one that waits for its reader must not be ended.
    yield f"freeze {name} for 4.5 s", drills.freeze(name, 4.5), holds, frozen * (name != "terminal")
    if name != "terminal":
        yield f"freeze {name} for good", drills.freeze(name), holds, "It has frozen"


def replay_old_messages(drill):
    """Late copies of readings and images arrive among the true ones, in any order."""
    old = {topic: drill.client.watch(topic) for topic in ("joint_states", "image")}
    drill.wait(lambda: all(old.values()), "readings")
    for _ in range(40):
        for topic, values in old.items():
            drill.client.send(topic, random.choice(values[-20:]))
        time.sleep(0.05)


def link_faults(peer):
    def cut(seconds, times):
        def fault(drill):
            for _ in range(times):
                peer.cut()
                time.sleep(seconds)
                peer.restore()
                time.sleep(0.1)

        return fault

    yield "delay the robot's link by 60 ms", cut(0.06, 15), False, ""
    yield "drop the robot's link for 2 s", cut(2, 1), True, "holding still"


def fill(disk):
    def fault(drill):
        with contextlib.suppress(OSError):
            (disk / "filler").write_bytes(bytes(4 << 20))
        drill.wait(lambda: drill.turns[-1].kind != "acting", "end of the motion")
        drill.client.say("whack green fast")
        drill.client.say("i meant hit green fast")
        (disk / "filler").unlink()

    return fault


def set_clock(file, error):
    def fault(drill):
        with file.open("r+b") as shared:
            shared.write(struct.pack("q", error))

    return fault


def faked_clock(file):
    library, source = file.with_suffix(".so"), Path(__file__).with_name("wrong_clock.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-o", library, source], check=True)
    file.write_bytes(bytes(8))
    return {"LD_PRELOAD": str(library), "CLOCK_ERROR": str(file)}


def judge(drill, name, fault, holds, told):
    result = drill.run(fault)
    held = result.held_after is not None
    misses = {
        "held without need" if held else "did not hold": held != holds,
        "held late": held and holds and result.held_after > LATEST_HOLD,
        "too large a step": result.largest_step > LONGEST_STEP + 1e-6,
        "not told": told not in result.told,
        "did not resume": not result.resumed,
    }
    verdict = ", ".join(miss for miss, missed in misses.items() if missed) or "ok"
    outcome = (
        f"held after {result.held_after:.2f} s" if held else f"finished, pause {result.longest_pause:.2f} s"
    )
    print(f"{name:36} {outcome:24} all well after {result.well_after:4.1f} s   {verdict}", flush=True)
    if verdict != "ok":
        print("".join(drill.stack.lines[-20:]), flush=True)
    return verdict == "ok"


def main(folder, running):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nao", action="store_true")
    parser.add_argument("--only", nargs="+", default=[""], help="the faults whose names hold one of these")
    options = parser.parse_args()
    disk, clock = folder / "disk", folder / "clock"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], check=True)
    running.callback(subprocess.run, ["umount", "--lazy", disk])
    os.environ |= {"XDG_DATA_HOME": str(disk), **drills.microphone_environment(folder / "plug")}
    drills.teach()
    if options.nao:
        peer, arguments = running.enter_context(stand_in(folder))
        faults = [*node_faults("bridge"), *link_faults(peer)]
    else:
        arguments = ["--headless"]
        nodes = (
            "bridge language_core supervisor speech_in speech_out vision sim_camera recorder console terminal"
        )
        faults = [fault for node in nodes.split() for fault in node_faults(node)]
        faults.append(("unplug the microphone", drills.unplug_the_microphone, False, "no microphone"))
    faults += [
        ("reorder readings and images", replay_old_messages, False, ""),
        ("fill the disk", fill(disk), False, "could not save"),
        ("start a second copy", drills.start_a_second_copy, False, "Another linkbot"),
    ]
    jumps = [
        ("set the clock an hour ahead", set_clock(clock, 3600), False, "3600 s ahead"),
        ("set the clock two hours back", set_clock(clock, -3600), False, "7200 s back"),
        ("kill vision after the clock jumped", drills.kill("vision"), False, "starting again"),
    ]
    passed = []
    extras = ["--console", "--record", str(folder / "bag")]
    for group, more, environment in ((faults, extras, dict), (jumps, [], lambda: faked_clock(clock))):
        if chosen := [fault for fault in group if any(word in fault[0] for word in options.only)]:
            with (
                contextlib.closing(Client()) as client,
                patch.dict(os.environ, environment()),
                running_stack(*arguments, *more) as stack,
            ):
                drill = drills.Drill(stack, client)
                passed += [judge(drill, *fault) for fault in chosen]
    print(f"{sum(passed)} of {len(passed)} faults were met as documented (target: all)")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return all(passed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as running:
        sys.exit(not main(Path(scratch), running))
