"""Starts the graph without `ros2 launch`, and restarts a node that dies."""

import contextlib
import os
import signal
import subprocess
import time
from collections import defaultdict

from linkbot.nodes.plan import LONGEST_WIND_DOWN, MOST_RESTARTS, Process, RunPlan
from linkbot.stack.log import log
from linkbot.stack.options import Options
from linkbot.values.errors import LinkbotError

_RESTART_WINDOW = 60.0  # seconds in which MOST_RESTARTS count


def run_graph(options: Options) -> int:
    """Returns the exit status."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: signals.append(number))
    with contextlib.closing(RunPlan(options)) as plan:
        children = {process.name: _start(plan, process) for process in plan.processes}
        deaths: dict[str, list[float]] = defaultdict(list)
        try:
            while not signals:
                for process in plan.processes:
                    status = children[process.name].poll()
                    if status is None or signals:
                        continue
                    if process.ends_run(status):
                        return min(abs(status), 1)
                    if not process.restarts:
                        continue
                    _count_death(deaths[process.name], process.name, status)
                    children[process.name] = _start(plan, process)
                time.sleep(0.1)
            # Ctrl-C is the normal end of listening, but it cuts a script short.
            return 128 + signals[0] if options.script else 0
        finally:
            plan.watchdog.close()
            _end(list(children.values()))


def _start(plan: RunPlan, process: Process) -> "subprocess.Popen[bytes]":
    ros_arguments = ["--ros-args", "-r", f"__ns:={plan.namespace}", "--params-file", str(plan.parameters)]
    for ours, theirs in plan.remappings.items():
        ros_arguments += ["-r", f"{ours}:={theirs}"]
    # Standard output is for results alone, whatever a library may print.
    streams = {} if process.leads else {"stdin": subprocess.DEVNULL, "stdout": 2}
    return subprocess.Popen(
        [*process.command, *ros_arguments], env=os.environ | process.environment, **streams
    )  # type: ignore[call-overload]


def _count_death(deaths: list[float], name: str, status: int) -> None:
    now = time.monotonic()
    deaths[:] = [*(death for death in deaths if now - death < _RESTART_WINDOW), now]
    if len(deaths) > MOST_RESTARTS:
        raise LinkbotError(f"The node {name} keeps dying; its messages above say why.")
    log(f"{name}: It ended with status {status}, and is starting again.")


def _end(children: "list[subprocess.Popen[bytes]]") -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + LONGEST_WIND_DOWN + 4
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
