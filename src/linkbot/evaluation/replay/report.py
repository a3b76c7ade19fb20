"""The HTML report of a replay."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from linkbot.evaluation.replay.scores import ASPECTS, Result, Scores
from linkbot.evaluation.replay.verdict import Verdict
from linkbot.evaluation.report import Section, Table, write_report

_MOST_PLOTS = 9


def write_replay_report(file: Path, verdict: Verdict) -> None:
    runs = {"Replay": verdict.scores} | ({"Against": verdict.baseline} if verdict.baseline else {})
    totals = [
        [name, *(f"{one['right']} of {one['of']}" for one in scores.totals().values())]
        for name, scores in runs.items()
    ]
    sections = [Section("Summary", [verdict.summary, Table(["", *ASPECTS], totals), *verdict.notes])]
    if verdict.regressions:
        sections.append(Section("Regressions", [_instructions(verdict.regressions)]))
    sections.append(Section("Instructions", [_instructions(verdict.scores.results)]))
    if verdict.baseline:
        sections.append(
            Section("Instructions, with the other models", [_instructions(verdict.baseline.results)])
        )
    if compared := [one for one in verdict.scores.results if one.distance is not None]:
        farthest = sorted(compared, key=lambda one: -(one.distance or 0))[:_MOST_PLOTS]
        legend = (
            "The motions that differ most, by their busiest joints. Recorded: thick and pale. Replayed: thin."
        )
        sections.append(Section("Motions", [legend, _motions(farthest)]))
    models = [[name, *entry] for name, scores in runs.items() for entry in scores.run.models.items()]
    sections += [_timing(verdict.scores), Section("Models", [Table(["", "file", "SHA-256"], models)])]
    write_report(file, f"Replay of {verdict.bag}", sections)


def _instructions(results: list[Result]) -> Table:
    rows = []
    for result in results:
        shown = result.as_json()
        cells = [shown["words"], shown["meaning"], shown["response"], " ".join(shown["touched"])]
        distance = "" if result.distance is None else result.distance
        rows.append([result.number or "", *cells, distance, "; ".join(shown["faults"].values())])
    return Table(["", "heard", "understood", "response", "touched", "distance", "fault"], rows)


def _timing(scores: Scores) -> Section:
    rows = [
        [stage, one["count"], 1000 * one["median"], 1000 * one["worst"], one["total"]]
        for stage, one in scores.timings().items()
    ]
    whole = f"{scores.run.recorded_seconds:.0f} s of recording took {scores.run.seconds:.1f} s."
    return Section("Timing", [whole, Table(["stage", "times", "median, ms", "worst, ms", "in all, s"], rows)])


def _motions(results: list[Result]) -> Figure:
    columns = min(3, len(results))
    rows = -(-len(results) // columns)
    figure = Figure((3.2 * columns + 0.4, 2.6 * rows), layout="constrained")
    for index, result in enumerate(results, 1):
        assert result.expected and result.expected.motion and result.trial and result.trial.motion
        recorded, replayed = result.expected.motion, result.trial.motion
        axes = figure.add_subplot(rows, columns, index, xlabel="seconds", ylabel="radians")
        busiest = np.argsort(-np.maximum(np.ptp(recorded.poses, axis=0), np.ptp(replayed.poses, axis=0)))[:3]
        for colour, joint in enumerate(busiest):
            axes.plot(recorded.times, recorded.poses[:, joint], f"C{colour}", linewidth=4, alpha=0.3)
            axes.plot(
                replayed.times,
                replayed.poses[:, joint],
                f"C{colour}",
                linewidth=1,
                label=recorded.joints[joint],
            )
        axes.set_title(f"{result.number}: {result.sentence[:34]}", fontsize=9, parse_math=False)
        axes.legend(fontsize=7)
    return figure
