"""A take is one repetition in a lesson: the robot's motion, and the stick that the user moved along."""

from dataclasses import dataclass

import numpy as np

from linkbot.values.episode import Episode, Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.stick import AXIS, DEAD_ZONE, MOST_AXES, PERIOD, axis_names

LONGEST_TAKE = 60.0  # seconds
MOST_TAKES = 500
LEAST_GESTURE = 2 * DEAD_ZONE
_LEAST_MOTION = 0.05  # radians
_FIRST = 8  # steps from which a take's rest is read


@dataclass(frozen=True, eq=False)
class Take:
    """A row for each PERIOD."""

    file: str
    gesture: str
    joints: tuple[str, ...]
    axes: Floats
    poses: Floats

    @property
    def neutral(self) -> Floats:
        return np.asarray(np.median(self.axes[:_FIRST], axis=0))


def take_of(episode: Episode) -> Take:
    """A user follows the robot, so the stick lags the motion; here the two start together."""
    motion, name = episode.motion, episode.name
    titles = [title.casefold() for title in motion.joints]
    joints = sorted(title for title in motion.joints if not title.casefold().startswith(AXIS))
    names = axis_names(len(titles) - len(joints))
    if not (joints and 0 < len(names) <= MOST_AXES and set(names) <= set(titles)):
        raise LinkbotError(f"{name} needs joints, and up to {MOST_AXES} columns from `{AXIS}0` on; add them.")
    if motion.duration > LONGEST_TAKE:
        raise LinkbotError(f"{name} lasts over {LONGEST_TAKE:.0f} s; give each repetition a file of its own.")
    rows = motion.at(motion.times[0] + PERIOD * np.arange(round(motion.duration / PERIOD) + 1))
    axes, poses = rows[:, [*map(titles.index, names)]], rows[:, [*map(motion.joints.index, joints)]]
    if np.abs(axes).max() > 1.01:
        raise LinkbotError(f"{name} has a stick beyond -1 to 1; scale its axes to that range.")
    pushed = np.abs(axes - np.median(axes[:_FIRST], axis=0)).max(axis=1)
    moved = np.abs(poses - poses[0]).max(axis=1)
    if pushed.max() < LEAST_GESTURE or moved.max() < _LEAST_MOTION:
        still = "stick" if pushed.max() < LEAST_GESTURE else "robot"
        raise LinkbotError(f"The {still} hardly moved in {name}; record it again.")
    lag = int(np.argmax(pushed > DEAD_ZONE) - np.argmax(moved > 0.02 * moved.max()))
    steps = np.arange(len(rows) + max(lag, 0))
    held = [side[at.clip(0, len(rows) - 1)] for side, at in ((axes, steps), (poses, steps - lag))]
    return Take(name, " ".join(episode.words), tuple(joints), *held)


def check_alike(take: Take, joints: tuple[str, ...], axes: int) -> None:
    if take.joints != joints or len(take.neutral) != axes:
        raise LinkbotError(
            f"{take.file} must have {axes} axes and the joints {', '.join(joints)}; leave it out."
        )
