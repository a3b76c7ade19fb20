"""Judges a replay, by itself or against other models, and tells the user."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkbot.evaluation.recordings.episodes import find_motions
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.replay.expectations import as_recorded, read_expected
from linkbot.evaluation.replay.job import replay_options
from linkbot.evaluation.replay.playback import Run
from linkbot.evaluation.replay.request import Job
from linkbot.evaluation.replay.runner import replay_in_lockstep
from linkbot.evaluation.replay.scores import Result, Scores, score
from linkbot.stack.models import choose_models
from linkbot.stack.setup import Setup


@dataclass(frozen=True)
class Verdict:
    bag: str
    reference: str  # what it was scored against
    scores: Scores
    baseline: Scores | None  # of the models in `--against`
    notes: list[str]

    @property
    def regressions(self) -> list[Result]:
        """What is wrong now, unless the baseline got it wrong too."""
        excused = {_key(one) for one in self.baseline.results if not one.right} if self.baseline else set()
        return [one for one in self.scores.results if not one.right and _key(one) not in excused]

    @property
    def summary(self) -> str:
        count, total = len(self.regressions), len(self.scores.results)
        if not any(one.faults for one in self.scores.results):
            return f"{self.bag} has nothing to score {total} instructions against; give --expect FILE."
        found = f"{count or 'No'} regression{'s' * (count > 1)}"
        return f"{found} in {total} instruction{'s' * (total != 1)}, against {self.reference}."

    def as_json(self) -> dict[str, Any]:
        return {
            "bag": self.bag,
            "regressions": len(self.regressions),
            **self.scores.as_json(),
            "against": self.baseline and self.baseline.as_json(),
            "notes": self.notes,
        }

    def __str__(self) -> str:
        run, worse = self.scores.run, self.regressions
        lines = [
            _line(one, "WORSE" if one in worse else "wrong" if not one.right else "ok" * bool(one.faults))
            for one in self.scores.results
        ]
        lines += [
            "",
            _totals(self.scores),
            *([f"Against: {_totals(self.baseline)}"] if self.baseline else []),
        ]
        stages = [f"{stage} {one['total']:.3f} s" for stage, one in self.scores.timings().items()]
        lines.append(f"Replayed {run.recorded_seconds:.0f} s in {run.seconds:.1f} s ({', '.join(stages)}).")
        # What a bag holds must not steer the terminal.
        return "\n".join(
            "".join(c if c.isprintable() else " " for c in line) for line in [*lines, self.summary]
        )


def check_job(job: Job, recording: Recording) -> None:
    """Fail before the replay, not after it."""
    if job.expect:
        read_expected(Path(job.expect), recording)
    if job.against:
        choose_models(Setup(replay_options(recording, job.against)))


def judge(job: Job, recording: Recording, run: Run) -> Verdict:
    other = replay_in_lockstep(recording, job.against) if job.against else None
    find_motions(recording)
    if job.expect:
        reference, expected = job.expect, read_expected(Path(job.expect), recording)
    elif other and not recording.has_events and not any(trial.motion for trial in recording.trials):
        reference, expected = "", [as_recorded(trial, touches_known=True) for trial in other.trials]
    else:
        touches_known = (
            recording.manifest is not None and recording.manifest.settings.get("backend") == "mujoco"
        )
        reference, expected = (
            "the recording",
            [as_recorded(trial, touches_known) for trial in recording.trials],
        )
    # A real robot makes its first motion at half speed, and a hand keeps no time.
    tempo = not recording.real
    scores, baseline = score(run, expected, tempo), score(other, expected, tempo) if other else None
    reference = " on ".join(filter(None, [", ".join(job.against), reference]))
    notes = list(recording.bag.warnings)
    if recording.manifest and (
        changed := [
            name for name, digest in run.models.items() if digest not in recording.manifest.models.values()
        ]
    ):
        notes.append(f"Not among the recorded models: {', '.join(changed)}.")
    return Verdict(str(recording.bag.path), reference, scores, baseline, notes)


def announce(job: Job, verdict: Verdict) -> None:
    print(json.dumps(verdict.as_json()) if job.json else verdict, flush=True)
    if job.report:
        from linkbot.evaluation.replay.report import write_replay_report  # matplotlib is slow to load

        write_replay_report(Path(job.report), verdict)


def _key(result: Result) -> int | str:
    return result.number or result.sentence


def _line(result: Result, mark: str) -> str:
    trial, faults = result.trial, "; ".join(filter(None, result.faults.values()))
    did = [trial.meaning, trial.response, *(f"touched {name}" for name in trial.touched)] if trial else []
    return f'{result.number or "+":>3} {mark:5} "{result.sentence}": {faults or ", ".join(filter(None, did))}'


def _totals(scores: Scores) -> str:
    counts = [
        f"{aspect} {one['right']} of {one['of']}" for aspect, one in scores.totals().items() if one["of"]
    ]
    return f"{', '.join(counts) or 'nothing was checked'}.".capitalize()
