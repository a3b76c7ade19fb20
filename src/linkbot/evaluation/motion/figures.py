"""The figures of the MTRNN report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from linkbot.evaluation.motion.scores import EpisodeScore
from linkbot.motion.analysis import Recovery, Traces, expected_spread, principal_components
from linkbot.motion.model import MotionModel

_JOINTS_SHOWN = 6
_NAMES_SHOWN = 20


def joints_figure(model: MotionModel, scores: Sequence[EpisodeScore]) -> Figure:
    rows = -(-len(scores) // 2)
    figure = Figure((10, 2.4 * rows), layout="constrained")
    for index, score in enumerate(scores):
        axes, shown, made = figure.add_subplot(rows, 2, index + 1), score.episode.motion, score.generated
        assert made is not None
        spread = expected_spread(model, score.episode.words, score.scene)[: len(made.times)]
        reach = np.maximum(np.ptp(shown.poses, axis=0), np.ptp(made.poses, axis=0))
        for joint in np.argsort(-reach)[: min(_JOINTS_SHOWN, np.sum(reach >= 0.1 * reach.max()))]:
            angles, band, colour = made.poses[:, joint], 2 * spread[:, joint], f"C{joint % 10}"
            axes.plot(made.times, angles, color=colour, label=_plain(model.joints[joint]))
            axes.fill_between(made.times, angles - band, angles + band, color=colour, alpha=0.15, linewidth=0)
            axes.plot(shown.times - shown.times[0], shown.poses[:, joint], "--", color=colour, linewidth=1)
        axes.set_title(_plain(f"{' '.join(score.episode.words)[:50]}: RMSE {score.rmse:.4f}"), fontsize=10)
        axes.set(xlabel="seconds", ylabel="radians")
        axes.legend(fontsize=6, loc="upper right")
    return figure


def layers_figure(traces: Traces) -> Figure:
    figure = Figure((10, 7), layout="constrained")
    grid = figure.subplots(2, 2, width_ratios=[3, 2])
    for (over_time, plane), title, states in zip(
        grid, ("Slow", "Fast"), (traces.slow, traces.fast), strict=True
    ):
        paths, shares = principal_components(states, 2)
        for number, (name, path) in enumerate(zip(traces.names, paths, strict=True)):
            over_time.plot(path[:, 0], color=_colour(number), label=_plain(" ".join(name)))
            plane.plot(*path.T, color=_colour(number))
            plane.plot(*path[traces.link_step], "o", color=_colour(number))
        plane.plot(*paths[:, 0].mean(axis=0), "k*", markersize=12)
        over_time.axvline(traces.link_step, color="grey", linestyle=":")
        over_time.set(title=f"{title} layer", xlabel="step", ylabel=f"PC1 ({shares[0]:.0%})")
        plane.set(xlabel="PC1", ylabel=f"PC2 ({shares[1]:.0%})")
    handles, labels = grid[0, 0].get_legend_handles_labels()
    figure.legend(
        handles[:_NAMES_SHOWN], labels[:_NAMES_SHOWN], loc="outside lower center", ncols=4, fontsize=8
    )
    return figure


def cube_figure(traces: Traces) -> Figure:
    figure = Figure((8, 6))
    axes: Any = figure.add_subplot(projection="3d")
    points, shares = principal_components(traces.link_points, 3)
    for number, pairs in enumerate(traces.edges().values()):
        for pair in pairs:
            axes.plot(*points[list(pair)].T, color=_colour(number), linewidth=1)
    axes.scatter(*points.T, color="black")
    for name, point in zip(traces.names[:_NAMES_SHOWN], points, strict=False):
        axes.text(*point, _plain(" " + " ".join(name)), fontsize=8)
    axes.set(**{f"{axis}label": f"PC{i + 1} ({shares[i]:.0%})" for i, axis in enumerate("xyz")})
    return figure


def recovery_figure(recovery: Recovery) -> Figure:
    figure = Figure((10, 3), layout="constrained")
    state, joints = figure.subplots(1, 2)
    state.semilogy(np.maximum(recovery.state_gap, 1e-6), color="C0", alpha=0.4, linewidth=1)
    state.set(xlabel="steps after the push", ylabel="slow layer's distance from rest")
    joints.plot(recovery.joint_gap, color="C1", alpha=0.4, linewidth=1)
    joints.set(xlabel="steps after the push", ylabel="farthest joint, radians")
    return figure


def _colour(number: int) -> Any:
    return colormaps["tab20"](2 * number % 20 + number // 10 % 2)


def _plain(text: str) -> str:
    """Matplotlib reads text between dollar signs as a formula."""
    return text.replace("$", r"\$")
