"""What a gamepad or a force stick reports."""

from dataclasses import dataclass

from linkbot.values.episode import Floats

PERIOD = 0.025  # seconds: the paper's 40 Hz
# A recording of a lesson holds the stick beside the joints, in columns whose names begin like this.
AXIS = "stick."


@dataclass(frozen=True, eq=False)
class StickReading:
    stamp: float
    axes: Floats  # a gamepad's, from -1 to 1; or three forces in newtons and three torques in newton metres
    buttons: tuple[int, ...] = ()
