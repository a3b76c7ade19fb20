"""The repeats of one sentence side by side: where each is at every step of the path, and how quick."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.motion.outlines import POINTS, Outlines, between_rows, gather, matching_points, outline
from linkbot.motion.sampling import at_ticks, resample, tick_times
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError

# Distances between outlines. Where there are scenes, a small difference may be what the scene asks for.
_SAME_MOTION, _SAME_IN_ANY_SCENE = 0.35, 0.15
_IDLE = 0.15  # a joint that moves less than this part of the busiest one only drifts
_STILL = 0.01  # radians
_PAUSES = 0.01  # the part of a path's progress that is mere time, so that it goes on through a pause
_LANDMARKS = 1000
_SMOOTHING = 9  # steps


@dataclass(frozen=True, eq=False)
class Recollection:
    poses: Floats  # repeat, step, joint: radians from the first pose
    start: Floats  # the mean first pose
    seconds: Floats  # that each step usually takes
    haste: Floats  # repeat, step: the logarithm of how much quicker than usual that step was
    paces: Floats  # for each repeat, the same over the steps at which the repeats' speeds differ most

    @property
    def reach(self) -> float:
        return max(float(np.abs(self.poses).max()), _STILL)

    @property
    def moving(self) -> np.ndarray:
        reach = np.ptp(self.poses.mean(axis=0), axis=0)
        return reach > max(_IDLE * float(reach.max()), _STILL)


def recollect(episodes: Sequence[Episode], tick: float) -> Recollection:
    """An odd repeat is left out. Raises LinkbotError if most are not one motion."""
    outlines = outline([at_ticks(episode.motion, tick) for episode in episodes], tick)
    scenes_differ = any(episode.scene != episodes[0].scene for episode in episodes)
    alike = max(gather(outlines, _SAME_IN_ANY_SCENE if scenes_differ else _SAME_MOTION, tempo=False), key=len)
    if len(episodes) - len(alike) >= (1 if scenes_differ else len(alike)):
        raise LinkbotError(
            f"The demonstrations of '{' '.join(episodes[0].words)}' are different motions; "
            "imagine only from a sentence that has one motion in every scene."
        )
    motions = [episodes[index].motion for index in alike]
    landmarks = _landmarks(motions, tick)
    usual = landmarks.mean(axis=0)
    steps = np.linspace(0, usual[-1], len(tick_times(usual[-1], tick)))
    times = np.array([np.interp(steps, usual, own) for own in landmarks])
    poses = np.array([resample(motion, own, tick) for motion, own in zip(motions, times, strict=True)])
    seconds = np.maximum(np.diff(times), tick / 20)
    speeds = np.linalg.norm(np.diff(poses.mean(axis=0), axis=0), axis=1) / seconds
    spread = np.convolve(speeds.std(axis=0), np.ones(_SMOOTHING))[_SMOOTHING // 2 :][: speeds.shape[1]]
    paces, logs = -np.log(seconds[:, spread >= spread.max() / 2].sum(axis=1)), np.log(seconds)
    return Recollection(
        poses=poses - poses[:, :1],
        start=poses[:, 0].mean(axis=0),
        seconds=np.exp(logs.mean(axis=0)),
        haste=logs.mean(axis=0) - logs,
        paces=paces - paces.mean(),
    )


def _landmarks(motions: Sequence[Motion], tick: float) -> Floats:
    """When each repeat passes each point of the path.

    Paths are laid out by their length before they are warped, since a warp in time would blur just where a
    repeat's speed begins to differ.
    """
    paths = [at_ticks(motion, tick) for motion in motions]
    progress = []
    for poses in paths:
        strides = np.linalg.norm(np.diff(poses, axis=0), axis=1)
        gone = np.append(0, np.cumsum(strides + _PAUSES * strides.mean() + 1e-12))
        progress.append(gone / gone[-1])

    def steps_at(gone: Floats, places: Floats) -> Floats:
        return np.interp(places, gone, np.arange(len(gone)))

    even, fine = np.linspace(0, 1, POINTS), np.linspace(0, 1, _LANDMARKS)
    points = [
        between_rows(one - one[0], steps_at(gone, even)) for one, gone in zip(paths, progress, strict=True)
    ]
    laid_out = Outlines(np.array(points), np.tile(even, (len(paths), 1))).unit_sized()
    matches = matching_points(Outlines(laid_out.points.mean(axis=0)[None], even[None]), laid_out) / (
        POINTS - 1
    )
    matches[:, 0], matches[:, -1] = 0, 1
    return tick * np.array(
        [steps_at(gone, np.interp(fine, even, own)) for gone, own in zip(progress, matches, strict=True)]
    )
