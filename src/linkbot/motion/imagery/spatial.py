"""Spatial imagery: a recurrent network that works out where the goal is, and holds it in mind.

It sees where the goal's two edges are in the image, and feels the angles of torso and neck. Its estimate
of distance and bearing is fed back to it, which keeps the goal in mind while it is hidden.
"""

import numpy as np

from linkbot.motion.model import Scale
from linkbot.motion.network import Network, Singles, Wiring
from linkbot.values.episode import Floats

SENSED_JOINTS = ("torso_yaw", "neck_yaw")
STEPS_PER_IMAGE = 3
LONGEST_IMAGERY = 25  # images without the goal, after which the network rests with its last estimate
WIRING = Wiring(joints=2, features=3 + len(SENSED_JOINTS), words=0, fast=48, slow=16, outputs=2)
# A degree of bearing weighs as much as 2.5% of the distance.
POLAR_SCALE = Scale(np.array([np.log(2.6), 0]), np.array([0.35, 0.5]))


def spatial_network(weights: Singles) -> Network:
    return Network(WIRING, weights, time_constants=(1.0, 4.0), delay=2)


def in_view(edges: Floats) -> np.ndarray:
    """The image runs from -1 on the left to 1. Only a whole goal tells its distance."""
    return (edges[..., 0] > -1) & (edges[..., 0] < edges[..., 1]) & (edges[..., 1] < 1)


def sensations(edges: Floats, angles: Floats) -> Singles:
    """The network's inputs: whether the goal is in view, its place and width there, and the joints."""
    seen = in_view(edges)
    sight = np.stack([np.ones(seen.shape), edges.mean(axis=-1), 3 * np.ptp(edges, axis=-1) - 1], axis=-1)
    return np.concatenate([sight * seen[..., None], angles], axis=-1, dtype=np.float32)


class Locator:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._state = network.blank_state()
        self._unseen_for = 0
        self._found = False

    def look(self, edges: Floats, angles: Floats) -> Floats | None:
        """Take in one image. Gives metres and radians to the left, or None until the goal has been seen."""
        self._unseen_for = 0 if in_view(edges) else self._unseen_for + 1
        self._found |= self._unseen_for == 0
        if self._unseen_for <= LONGEST_IMAGERY:
            cues = np.tile(sensations(edges, angles), (STEPS_PER_IMAGE, 1, 1))
            self._state = self._network.run(self._state, cues).end
        log_distance, bearing = POLAR_SCALE.outward(self._state.planned[0, 0])
        return np.array([np.exp(log_distance), bearing]) if self._found else None
