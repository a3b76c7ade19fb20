"""Scores a replay: what was heard, understood and done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linkbot.evaluation.recordings.trials import Trial
from linkbot.evaluation.replay.alignment import align
from linkbot.evaluation.replay.expectations import Expected
from linkbot.evaluation.replay.playback import Run
from linkbot.motion.outlines import distances, outline, shape_distances
from linkbot.motion.sampling import at_ticks
from linkbot.values.episode import Motion
from linkbot.values.words import split_words

ASPECTS = ("heard", "understood", "done")
STAGES = ("hearing", "seeing", "understanding", "planning")
SAME_MOTION = 0.2  # as a part of its size; hitting a bell and pointing at it are 0.29 apart
_TICK = 0.1


@dataclass(frozen=True)
class Result:
    number: int | None  # of the expected instruction; None for one that only the replay heard
    expected: Expected | None
    trial: Trial | None
    faults: dict[str, str]  # for each aspect that was checked: empty if it is right
    distance: float | None = None  # between the recorded and the replayed motion

    @property
    def right(self) -> bool:
        return not any(self.faults.values())

    @property
    def sentence(self) -> str:
        return (
            self.expected.sentence
            if self.expected and self.expected.sentence
            else self.trial.words
            if self.trial
            else ""
        )

    def as_json(self) -> dict[str, Any]:
        trial = self.trial or Trial(0, "", 0)
        return {
            "instruction": self.number,
            **{name: getattr(trial, name) for name in ("words", "meaning", "response", "reason", "touched")},
            "distance": self.distance,
            "right": self.right,
            "faults": {aspect: fault for aspect, fault in self.faults.items() if fault},
        }


@dataclass(frozen=True)
class Scores:
    run: Run
    results: list[Result]

    def totals(self) -> dict[str, dict[str, int]]:
        faults = {
            aspect: [one.faults[aspect] for one in self.results if aspect in one.faults] for aspect in ASPECTS
        }
        return {aspect: {"right": found.count(""), "of": len(found)} for aspect, found in faults.items()}

    def timings(self) -> dict[str, dict[str, float]]:
        """Seconds of this computer's time."""
        return {
            stage: {
                "count": len(times),
                "median": float(np.median(times)),
                "worst": max(times),
                "total": sum(times),
            }
            for stage in STAGES
            if (times := self.run.stages.get(stage))
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "models": self.run.models,
            **self.totals(),
            "results": [one.as_json() for one in self.results],
            "timing": {"recorded": self.run.recorded_seconds, "replay": self.run.seconds, **self.timings()},
        }


def score(run: Run, expected: Sequence[Expected], tempo: bool) -> Scores:
    """Without `tempo`, the same path at another speed is the same motion."""
    results = []
    for wanted, got in align([one.sentence for one in expected], [trial.words for trial in run.trials]):
        trial = None if got is None else run.trials[got]
        if wanted is None:
            results.append(Result(None, None, trial, {"heard": "nobody said this"} if expected else {}))
        else:
            results.append(_result(wanted + 1, expected[wanted], trial, tempo))
    return Scores(run, results)


def _result(number: int, expected: Expected, trial: Trial | None, tempo: bool) -> Result:
    got, faults = trial or Trial(0, "", 0, response="nothing"), {}
    if expected.words is not None:
        same = split_words(got.words) == split_words(expected.words)
        faults["heard"] = "" if same else _instead("heard", got.words, expected.words)
    if expected.meaning is not None:
        same = got.meaning == expected.meaning
        faults["understood"] = "" if same else _instead("understood", got.meaning, expected.meaning)
    distance = _distance(expected.motion, got.motion, tempo) if expected.motion and got.motion else None
    response = expected.response or ("done" if expected.motion else None)
    if response or expected.touched is not None:
        faults["done"] = ""
        if response not in (None, got.response):
            reply = got.reason or " ".join(got.said)
            faults["done"] = f"{got.response} instead of {response}" + (f" ({reply})" if reply else "")
        elif expected.touched not in (None, frozenset(got.touched)):
            faults["done"] = _instead(
                "touched", *(" ".join(sorted(one or ())) for one in (got.touched, expected.touched))
            )
        elif distance is not None and distance > SAME_MOTION:
            faults["done"] = f"made another motion, {distance:.2f} from the recorded one"
    return Result(number, expected, trial, faults, distance)


def _instead(verb: str, got: str, wanted: str) -> str:
    return "{} {} instead of {}".format(verb, *(f'"{text}"' if text else "nothing" for text in (got, wanted)))


def _distance(recorded: Motion, replayed: Motion, tempo: bool) -> float:
    first, second = (outline([at_ticks(motion, _TICK)], _TICK) for motion in (recorded, replayed))
    return round(float((distances if tempo else shape_distances)(first, second)[0]), 4)
