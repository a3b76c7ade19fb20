"""Readings from a robot, and targets for it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkbot.values.episode import Floats, Motion


@dataclass(frozen=True, eq=False)
class Joints:
    stamp: float
    names: tuple[str, ...]
    angles: Floats


@dataclass(frozen=True, eq=False)
class Picture:
    stamp: float
    rgb: NDArray[np.uint8]  # rows, columns, 3


@dataclass(frozen=True, eq=False)
class JointTarget:
    """The next stretch of a motion. Its times count from `stamp`, and it replaces the stretch before."""

    stamp: float
    instruction: int
    owner: str  # names the motion; while it runs, the arms obey no other
    motion: Motion
    final: bool  # the motion ends with this stretch


@dataclass(frozen=True, eq=False)
class Depth:
    """Registered to the camera's picture: the same view, at any size."""

    stamp: float
    metres: NDArray[np.float32]  # along the optical axis; 0 where nothing was measured


@dataclass(frozen=True, eq=False)
class Wrench:
    """What the world does to a hand, in the frame of the arm's last joint. It may have a steady offset."""

    stamp: float
    force: Floats  # newtons
    torque: Floats  # newton metres
