"""One row for each instruction in a study's bags, with the outcomes that the experimenter marked."""

import contextlib
import csv
import io
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path

from linkbot.evaluation.recordings.episodes import bag_names, find_motions
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.sheets import Sheet
from linkbot.evaluation.recordings.trials import Trial
from linkbot.storage.atomic import write_atomically
from linkbot.storage.bags.files import find_bags
from linkbot.storage.bags.reader import Warn, print_warning
from linkbot.storage.tables import as_text
from linkbot.values.errors import LinkbotError

Row = dict[str, str | int | float | None]


def study_rows(
    paths: Iterable[str | Path],
    topics: Mapping[str, str] | None = None,
    marks: Path | None = None,
    warn: Warn = print_warning,
) -> list[Row]:
    bags = find_bags(paths)
    sheet = Sheet(marks, "outcome", "instruction") if marks else None
    rows: list[Row] = []
    for bag, name in zip(bags, bag_names(bags), strict=True):
        with contextlib.closing(Recording(bag, topics, warn=warn)) as recording:
            rows += _rows(recording, name)
    if not rows:
        raise LinkbotError(f"{bags[0]} holds no instruction; give the bags of a run in which someone spoke.")
    if sheet and not _mark(rows, sheet, bags):
        warn(f"{marks} marks no outcome.")
    return rows


def write_rows(file: Path, rows: list[Row]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(
        [as_text(" ".join(cell.split())) if isinstance(cell, str) else cell for cell in row.values()]
        for row in rows
    )
    write_atomically(file, text.getvalue().encode(errors="replace"))


def _rows(recording: Recording, name: str) -> list[Row]:
    recording.bag.require(["heard", "events"])
    if not recording.has_events:
        deque(recording.senses(sight=False), maxlen=0)
        find_motions(recording)
    profile = recording.manifest.settings.get("profile", "default") if recording.manifest else "default"
    return [
        {
            "participant": name if profile == "default" else str(profile),
            "bag": name,
            "instruction": trial.number,
            "time": _seconds(recording.trials[0].heard_at, trial.heard_at),
            "words": trial.words,
            "meaning": trial.meaning,
            "response": trial.response,
            "reply": " ".join(trial.said) or trial.reason,
            "touched": " ".join(trial.touched),
            **_delays(trial),
            # Only a simulator knows what the arms achieved.
            "outcome": "unknown" if recording.real else trial.response,
        }
        for trial in recording.trials
    ]


def _delays(trial: Trial) -> Row:
    return {
        "hearing_delay": _seconds(trial.speech.stamp if trial.speech else None, trial.stamp),
        "understanding_delay": _seconds(trial.heard_at, trial.understood_at),
        "motion_delay": _seconds(trial.heard_at, trial.moved_at),
        "motion_time": _seconds(trial.moved_at, trial.ended_at),
    }


def _seconds(first: float | None, last: float | None) -> float | None:
    return None if first is None or last is None else round(last - first, 3)


def _mark(rows: list[Row], sheet: Sheet, bags: list[Path]) -> int:
    """Returns how many were marked."""
    sheet.require("instruction", "outcome", *["bag"] * (len(bags) > 1))
    by_bag: dict[Path, list[Row]] = {
        bag: [row for row in rows if row["bag"] == name]
        for bag, name in zip(bags, bag_names(bags), strict=True)
    }
    marked: dict[tuple[Path, int], str] = {}
    for line in sheet.lines():
        if not (outcome := line["outcome"]):
            continue
        named = [bag for bag in bags if line.is_about(bag)]
        if len(named) != 1:
            cause = "several bags have" if named else "no bag has"
            raise line.fault(f"{cause} the name '{line['bag']}'; use a name such as {rows[0]['bag']}")
        number = line.instruction(len(by_bag[named[0]]))
        if marked.setdefault((named[0], number), outcome) != outcome:
            raise line.fault(f"instruction {number} has another mark further up; keep one")
        by_bag[named[0]][number - 1]["outcome"] = outcome
    return len(marked)
