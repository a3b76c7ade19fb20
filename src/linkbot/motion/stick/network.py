"""The butterfly RNN as it runs after training, in plain NumPy."""

from dataclasses import dataclass

import numpy as np

from linkbot.motion.network import Singles
from linkbot.motion.stick.butterfly import WINDOW, features
from linkbot.values.episode import Floats


@dataclass(frozen=True, eq=False)
class ButterflyNetwork:
    """Butterfly stages, a layer that compresses them, leaky recurrent units, and the outputs.

    The rows of `weights` are the compressed features, a constant 1 and the units. Its columns are the units
    and the outputs.
    """

    compression: Singles
    weights: Singles
    rates: Singles
    reach: float  # what an output of 1 stands for


class Run:
    """One pass through time, from a stick at rest."""

    def __init__(self, network: ButterflyNetwork, axes: int) -> None:
        self._network = network
        self._window = np.zeros((axes, WINDOW), np.float32)
        self._potentials = np.zeros_like(network.rates)

    def step(self, axes: Floats) -> Floats:
        network, units = self._network, len(self._potentials)
        self._window[:, :-1] = self._window[:, 1:]
        self._window[:, -1] = axes
        heard = features(self._window) @ network.compression
        drives = np.concatenate([heard, [1], np.tanh(self._potentials)], dtype=np.float32) @ network.weights
        self._potentials += network.rates * (drives[:units] - self._potentials)
        outputs: Floats = network.reach * np.tanh(drives[units:], dtype=float)
        return outputs
