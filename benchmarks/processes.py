"""Times whole processes, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def python(*arguments, text="", **environment):
    with tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would inherit its peak memory; one of GNU time does not.
        timer = ["time", "--format", "%U %S %M", "--output", usage.name]
        began = time.perf_counter()
        child = subprocess.run(
            [*timer, sys.executable, *map(str, arguments)],
            input=text,
            capture_output=True,
            text=True,
            env=os.environ | environment,
        )
        seconds = time.perf_counter() - began
        if child.returncode:
            raise RuntimeError(f"{arguments} failed: {child.stderr[-2000:]}")
        user, system, kilobytes = map(float, Path(usage.name).read_text().split())
    return Cost(seconds, user + system, kilobytes * 1024 / 1e6, child.stdout)


def linkbot(*arguments, **options):
    return python("-m", "linkbot", *arguments, **options)
