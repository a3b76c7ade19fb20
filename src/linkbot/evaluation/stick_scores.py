"""How closely a stick model follows takes, as figures and as a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linkbot.motion.stick.model import StickModel
from linkbot.motion.stick.takes import Take, check_alike, take_of
from linkbot.values.episode import Episode, Floats
from linkbot.values.stick import AXIS, PERIOD

_MOVING = 0.05  # radians
_MOST_DRAWN = 8


@dataclass(frozen=True, eq=False)
class TakeScore:
    take: Take
    wanted: Floats  # each joint's distance from rest
    driven: Floats

    @property
    def rmse(self) -> float:
        """Radians, over the joints that move or are moved. Idle ones would flatter it."""
        busy = np.abs(np.vstack([self.wanted, self.driven])).max(axis=0) >= _MOVING
        return float(np.sqrt(np.mean((self.driven - self.wanted)[:, busy] ** 2)))


def score_takes(model: StickModel, episodes: Sequence[Episode]) -> list[TakeScore]:
    scores = []
    for take in map(take_of, episodes):
        check_alike(take, model.joints, len(model.neutral))
        driven = model.respond(take.axes)
        scores.append(TakeScore(take, take.poses - take.poses[0], driven))
    return scores


def summary(scores: Sequence[TakeScore]) -> dict[str, float]:
    errors = [score.rmse for score in scores]
    return {"takes": len(scores), "rmse": float(np.mean(errors)), "worst_rmse": max(errors)}


def describe(scores: Sequence[TakeScore]) -> str:
    return "{takes} takes, RMSE {rmse:.4f} rad, worst {worst_rmse:.4f}.".format(**summary(scores))


def write_stick_report(file: Path, title: str, model: StickModel, scores: Sequence[TakeScore]) -> None:
    from matplotlib.figure import Figure

    from linkbot.evaluation.report import Section, Table, write_report

    rows = [(score.take.file, score.take.gesture, f"{score.rmse:.4f}") for score in scores]
    sections = [Section("Takes", [describe(scores), Table(("File", "Gesture", "RMSE (rad)"), rows)])]
    worst = {score.take.gesture: score for score in sorted(scores, key=lambda score: score.rmse)}
    for gesture, score in list(worst.items())[:_MOST_DRAWN]:
        figure, times = Figure((11, 3), layout="constrained"), PERIOD * np.arange(len(score.wanted))
        stick, joints, spectrum = figure.subplots(1, 3)
        stick.plot(times, model.centred(score.take.axes), label=[f"{AXIS}{axis}" for axis in model.axes])
        for rank, joint in enumerate(np.argsort(-np.ptp(score.wanted, axis=0))[:3]):
            for angles, style, label in ((score.wanted, ":", None), (score.driven, "-", model.joints[joint])):
                joints.plot(times, angles[:, joint], f"C{rank}{style}", label=label)
                amplitudes = 2 * np.abs(np.fft.rfft(angles[:, joint])) / len(times)
                spectrum.semilogy(np.fft.rfftfreq(len(times), PERIOD), amplitudes + 1e-5, f"C{rank}{style}")
        stick.set(title="Stick", xlabel="seconds")
        joints.set(title="Joints, from rest", xlabel="seconds", ylabel="radians")
        spectrum.set(title="Their spectra", xlabel="Hz")
        stick.legend(), joints.legend()
        sections.append(
            Section(gesture, ["Its worst take. Dotted: the robot's motion. Solid: the network's.", figure])
        )
    write_report(file, title, sections)
