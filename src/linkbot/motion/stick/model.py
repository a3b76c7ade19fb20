"""One user's gestures on one stick, and the motions that they stand for."""

from dataclasses import dataclass

from linkbot.motion.stick.network import ButterflyNetwork
from linkbot.values.episode import Floats


@dataclass(frozen=True, eq=False)
class StickModel:
    network: ButterflyNetwork  # gives each joint's distance from rest
    axes: tuple[int, ...]  # those that the gestures use; the network hears no other
    neutral: Floats  # every axis of a stick that is let go; a trigger rests at one end
    joints: tuple[str, ...]
    rest_pose: Floats
    gestures: tuple[str, ...]
    device: str  # pad or force
    seed: int

    def centred(self, axes: Floats) -> Floats:
        return (axes - self.neutral)[..., self.axes]
