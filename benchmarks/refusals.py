"""How soon each bad file is refused by the command that gets it, start-up included, and in how much memory.

python benchmarks/refusals.py [PART OF A CASE'S NAME]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES = Path(__file__).parents[1] / "tests"
SECONDS, MEBIBYTES = 1.0, 400
CAP = 1 << 30  # on the data segment, so that a reader that fails to refuse cannot take the machine down

# A child's peak memory starts from its parent's, so the files are laid by a process of their own.
LAY = """
import sys, pathlib, bad_inputs
for name, case in bad_inputs.CASES.items():
    if sys.argv[2] in name:
        print(name, case.says, *case.lay(pathlib.Path(sys.argv[1], name)), sep="\t")
"""


def refuse(arguments, folder):
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "linkbot", *arguments],
        cwd=folder,
        env=os.environ | {"XDG_DATA_HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
    )
    said, usage = process.stderr.read(), os.wait4(process.pid, 0)[2]
    return said, time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


with tempfile.TemporaryDirectory() as scratch:
    laid = subprocess.check_output(
        [sys.executable, "-c", LAY, scratch, "".join(sys.argv[1:])], cwd=CASES, text=True
    )
    rows = []
    for name, says, *arguments in (line.split("\t") for line in laid.splitlines()):
        said, wall, cpu, memory = refuse(arguments, Path(scratch, name))
        right = says in said and "Traceback" not in said
        rows.append((right, wall, cpu, memory))
        print(f"{name:26} {wall:5.2f} s {cpu:5.2f} CPU s {memory:5.0f} MiB  {'' if right else said[-200:]}")
right, wall, cpu, memory = zip(*rows, strict=True)
print(
    f"{sum(right)} of {len(rows)} refused rightly; at worst {max(wall):.2f} s, {max(cpu):.2f} CPU s "
    f"(target {SECONDS} s) and {max(memory):.0f} MiB (target {MEBIBYTES})"
)
