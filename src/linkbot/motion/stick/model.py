"""One user's gestures on one stick, and the motions that they stand for."""

from dataclasses import dataclass

import numpy as np

from linkbot.motion.stick.network import ButterflyNetwork, Run
from linkbot.values.episode import Floats


@dataclass(frozen=True, eq=False)
class StickModel:
    """A network can do anything outside its lessons, so its input and output are kept inside them."""

    network: ButterflyNetwork
    axes: tuple[int, ...]  # those that the gestures use; the network hears no other
    neutral: Floats  # every axis of a stick that is let go; a trigger rests at one end
    felt: Floats  # the least and the most by which each used axis left that
    joints: tuple[str, ...]
    rest_pose: Floats
    span: Floats  # the least and the most by which each joint left that
    gestures: tuple[str, ...]
    device: str  # pad or force
    seed: int

    def centred(self, axes: Floats) -> Floats:
        return (axes - self.neutral)[..., self.axes]

    def start(self) -> Run:
        return Run(self.network, len(self.axes))

    def step(self, run: Run, axes: Floats) -> Floats:
        """Each joint's distance from rest."""
        return run.step(self.centred(axes).clip(*self.felt)).clip(*self.span)

    def respond(self, axes: Floats) -> Floats:
        run = self.start()
        return np.array([self.step(run, row) for row in axes])
