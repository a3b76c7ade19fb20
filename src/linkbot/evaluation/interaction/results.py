"""A trial's scores, summed up for the terminal, for JSON and for the report."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

from matplotlib.figure import Figure

from linkbot.evaluation.interaction.referee import Score
from linkbot.evaluation.interaction.tasks import KINDS
from linkbot.evaluation.report import Section, Table, write_report

_HEADER = (
    "Kind",
    "Tasks",
    "Succeeded",
    "Wrong motions",
    "Sentences",
    "Questions",
    "Refusals",
    "Median seconds",
)
_SPEAKERS = {"spoken": "user", "heard": "heard as", "meaning": "understood", "said": "robot"}
_METHOD = (
    "Every motion is judged from the simulator's bodies and contacts. A motion is wrong if the task did not "
    "ask for it, if it went amiss, or if it went on after a stop. A description singles out an object if "
    "its relations are true of that object and of no other. Seconds are simulated, and run until the "
    "robot's last word or motion."
)


def totals(scores: Sequence[Score]) -> dict[str, Any]:
    described = [score.singled_out for score in scores if score.singled_out is not None]
    active = [score.seconds for score in scores if score.motions]  # a refusal takes no time
    return {
        "tasks": len(scores),
        "succeeded": sum(score.success for score in scores),
        "wrong_motions": sum(len(score.wrong_motions) for score in scores),
        "sentences": sum(score.sentences for score in scores),
        "questions": sum(score.questions for score in scores),
        "refusals": sum(score.refusals for score in scores),
        "median_seconds": round(median(active or [score.seconds for score in scores]), 1),
        "seconds": round(sum(score.seconds for score in scores), 1),
        "motions": sum(score.motions for score in scores),
        "descriptions": len(described),
        "singled_out": sum(described),
    }


def as_dict(conditions: Mapping[str, object], scores: Sequence[Score]) -> dict[str, object]:
    """What `--json` prints."""
    each = [{"success": score.success, **asdict(score)} for score in scores]
    return {**conditions, **totals(scores), "scores": each}


def summary(scores: Sequence[Score]) -> list[str]:
    return [
        line.format(**totals(scores))
        for line in (
            "Succeeded: {succeeded} of {tasks} tasks",
            "Wrong motions: {wrong_motions}, in {motions} motions",
            "Questions asked: {questions}, in {sentences} sentences",
            "Time taken: {seconds:.0f} s; the median task with a motion took {median_seconds} s",
            "Descriptions that single out the object: {singled_out} of {descriptions}",
        )
    ]


def write_trial_report(file: Path, conditions: Mapping[str, object], scores: Sequence[Score]) -> None:
    kinds = {kind: those for kind in KINDS if (those := [score for score in scores if score.kind == kind])}
    rows = [
        (kind, *list(totals(those).values())[: len(_HEADER) - 1])
        for kind, those in (kinds | {"all": list(scores)}).items()
    ]
    setting = ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in conditions.items())
    figures = Table(("Figure", "Measured"), [line.split(": ") for line in summary(scores)])
    numbered = list(enumerate(scores, 1))
    failures = [part for number, score in numbered if not score.success for part in _account(number, score)]
    overview = [
        (number, score.kind, score.task, score.fault or "succeeded", score.seconds)
        for number, score in numbered
    ]
    sections = [
        Section("Summary", [f"{setting[0].upper()}{setting[1:]}.", figures, _METHOD]),
        Section("By kind of task", [Table(_HEADER, rows), _times(kinds)]),
        Section("Failures", failures or ["None."]),
        Section("Tasks", [Table(("No.", "Kind", "Task", "Outcome", "Seconds"), overview)]),
        Section(
            "Transcript",
            [Table(("Task", "Who", "Words"), [(n, *line) for n, s in numbered for line in _talk(s)])],
        ),
    ]
    write_report(file, "Interaction trial", sections)


def _account(number: int, score: Score) -> list[str | Table]:
    outcome = f"Task {number}, with {score.table} on the table. {score.task} Outcome: {score.fault}."
    return [outcome, Table(("Who", "Words"), _talk(score))]


def _talk(score: Score) -> list[tuple[str, str]]:
    """A sentence that was heard as it was spoken stands once."""
    return [
        (_SPEAKERS[who], text)
        for (who, text), before in zip(score.talk, (None, *score.talk), strict=False)
        if not (who == "heard" and before == ("spoken", text))
    ]


def _times(kinds: Mapping[str, Sequence[Score]]) -> Figure:
    figure = Figure((9, 1 + 0.3 * len(kinds)), layout="constrained")
    axes = figure.add_subplot()
    for success, label, style in ((True, "succeeded", "oC0"), (False, "failed", "XC3")):
        points = [
            (score.seconds, row)
            for row, scores in enumerate(kinds.values())
            for score in scores
            if score.success == success
        ]
        if points:
            axes.plot(*zip(*points, strict=True), style, alpha=0.7, label=label, clip_on=False)
    axes.set(xlabel="seconds for each task", xlim=(0, None), ylim=(len(kinds) - 0.5, -0.5))
    axes.set_yticks(range(len(kinds)), list(kinds))
    axes.legend()
    return figure
