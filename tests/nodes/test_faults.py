"""A few faults against real processes. tests/faults has all of them in lockstep."""

import contextlib
import os
import subprocess
import sys

import drills

from linkbot.body.guard import LONGEST_STEP
from linkbot.nodes import watchdog
from linkbot.nodes.client import Client, running_stack, wait_for


def test_one_stack_outlives_a_killed_bridge_an_unplugged_microphone_and_a_frozen_supervisor(
    tmp_path, monkeypatch
):
    for name, value in drills.microphone_environment(tmp_path / "plug").items():
        monkeypatch.setenv(name, value)
    drills.teach()

    def stop_past_a_frozen_supervisor(drill):
        supervisor = drill.stack.nodes()["supervisor"]
        supervisor.suspend()
        drill.client.send("heard", "stop")
        drill.wait(lambda: drill.arm[-1].kind == "latched", "hold")
        drill.shows("supervisor: It has frozen")

    def kill_and_unplug(drill):
        drills.kill("bridge")(drill)
        drills.kill("terminal")(drill)
        drills.unplug_the_microphone(drill)

    with contextlib.closing(Client()) as client, running_stack() as stack:
        drill, core = drills.Drill(stack, client), stack.nodes()["language_core"]
        for fault, told in (
            (kill_and_unplug, "link to the robot"),
            (stop_past_a_frozen_supervisor, "You told me to"),
        ):
            result = drill.run(fault)
            assert told in result.told
            assert result.held_after is not None
            assert result.largest_step <= LONGEST_STEP + 1e-6
            assert result.resumed
        drill.shows("touched  red")
        assert stack.nodes()["language_core"] == core
        assert "FASTDDS_DEFAULT_PROFILES_FILE" not in os.environ


def test_the_watchdog_ends_a_node_that_hangs_but_not_one_that_works(monkeypatch):
    monkeypatch.setattr(watchdog, "PERIOD", 0.1)
    monkeypatch.setattr(watchdog, "FROZEN", 0.5)
    jobs = {"busy": "while True: pass", "stuck": "import signal; signal.pause()"}
    address = f"linkbot-test-{os.getpid()}"
    pulse = f"from linkbot.nodes.watchdog import Pulse; Pulse('{address}').beat(); print(flush=True)\n"
    with contextlib.ExitStack() as running:
        running.enter_context(contextlib.closing(watchdog.Watchdog(address, jobs)))
        nodes = {}
        for name, job in jobs.items():
            command = [sys.executable, "-c", pulse + job, "linkbot.nodes", name]
            nodes[name] = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            running.callback(nodes[name].kill)
            nodes[name].stdout.readline()
        wait_for(nodes["stuck"].poll, "the end of the node")
        assert nodes["busy"].poll() is None
