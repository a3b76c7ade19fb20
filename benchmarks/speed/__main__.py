import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from processes import Cost

from . import __doc__ as description
from . import commands, scripts, topics

PAGE = Path(__file__).resolve().parents[2] / "docs" / "speed.md"
GROUPS = {"Command": commands.CASES, "Python": scripts.CASES, "Topic": topics.CASES}
HEADER = [
    "| Interface | Path | Small input | Takes | Ten times that takes | Its peak memory |",
    "|---" * 6 + "|",
]


def duration(cost):
    seconds = cost.seconds if isinstance(cost, Cost) else cost
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def row(group, title, unit, size, case):
    small = case(size)
    large = case(10 * size) if size else small
    memory = f"{large.megabytes:.0f} MB" if isinstance(large, Cost) else ""
    cells = [
        group,
        title,
        f"{unit}: {size}" * bool(size),
        duration(small),
        duration(large) * bool(size),
        memory,
    ]
    print(line := f"| {' | '.join(cells)} |", flush=True)
    return line


def main():
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "only", nargs="?", default="", help="a pattern: time only these rows, and keep the others"
    )
    only = parser.parse_args().only
    page = PAGE.read_text()
    table = re.search(rf"^{re.escape(HEADER[0])}\n(\|.*\n)*", page, re.MULTILINE)[0]
    lines = [*HEADER]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["XDG_DATA_HOME"] = scratch
        for group, cases in GROUPS.items():
            for case in cases:
                name = f"| {group} | {case[0]} |"
                if re.search(only, name):
                    lines.append(row(group, *case))
                else:
                    lines += [line for line in table.splitlines() if line.startswith(name)]
    PAGE.write_text(page.replace(table, "\n".join(lines) + "\n"))
    print(f"Wrote {PAGE}. Load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores.", file=sys.stderr)


main()
