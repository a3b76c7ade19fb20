"""What a gamepad or a force stick reports."""

from dataclasses import dataclass

import numpy as np

from linkbot.values.episode import Floats

PERIOD = 0.025  # seconds: the paper's 40 Hz
FULL_WRENCH = np.array(
    [10.0, 10.0, 10.0, 1.0, 1.0, 1.0]
)  # the newtons and newton metres of a full deflection
DEAD_ZONE = 0.12  # of a full deflection
MOST_AXES = 16
# A recording of a lesson holds the stick beside the joints, in columns whose names begin like this.
AXIS = "stick."


@dataclass(frozen=True, eq=False)
class StickReading:
    stamp: float
    axes: Floats  # from -1 to 1
    buttons: tuple[int, ...] = ()


def axis_names(count: int) -> tuple[str, ...]:
    return tuple(f"{AXIS}{number}" for number in range(count))
