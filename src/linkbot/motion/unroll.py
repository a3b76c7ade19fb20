"""Back-propagation through time over a window of parallel streams, and the two losses."""

from dataclasses import dataclass

import numpy as np

from linkbot.motion import kernels
from linkbot.motion.network import Network, Singles
from linkbot.motion.products import add_outer_products

# The variance layer cannot claim more certainty than this, so clean data does not blow up the loss.
LEAST_VARIANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Window:
    """What the streams are shown. Both arrays run `delay - 1` steps past the window, for the targets."""

    inputs: Singles  # step, stream, input
    spread: Singles  # step, stream, joint: the variance among the repeats that a target is the mean of
    gains: Singles | None = None  # step, stream, output: each output is scored times this; 0 leaves it free


class Unroll:
    """Buffers for one window size, and the state that each stream carries to its next window.

    In closed loop the network hears its own joint outputs and the loss is their squared error; the
    variance layer learns alongside without steering the rest. In open loop it hears the
    demonstration, and the loss is the paper's negative log likelihood.
    """

    def __init__(self, network: Network, steps: int, streams: int, closed_loop: bool) -> None:
        self.network, self.closed_loop = network, closed_loop
        wiring, self.lag = network.wiring, network.delay - 1
        self._fed_back = wiring.joints if closed_loop else 0
        self.potentials = np.zeros((streams, wiring.units), np.float32)
        self.outputs = np.zeros((steps + self.lag, streams, wiring.outputs), np.float32)
        self._signals = np.ones((steps, streams, wiring.shape[0]), np.float32)
        self._drives = np.zeros((steps, streams, wiring.shape[1]), np.float32)
        self._deltas = np.zeros_like(self._drives)
        self._blame = np.zeros_like(self.outputs)

    def restart(self, streams: int | slice = slice(None)) -> None:
        self.potentials[streams] = 0
        self.outputs[:, streams] = 0

    def forward(self, window: Window, jitter: Singles) -> float:
        """Run the window, with `jitter` added to the potentials. Returns the mean squared error."""
        network, wiring, lag = self.network, self.network.wiring, self.lag
        self._signals[..., : wiring.inputs] = window.inputs[:-lag]
        self.outputs[:lag] = self.outputs[-lag:]
        kernels.forward(
            network.weights,
            network.rates,
            self.potentials,
            jitter,
            self._signals,
            self._drives,
            self.outputs,
            self._fed_back,
        )
        gains = np.float32(1) if window.gains is None else window.gains[lag:]
        targets = window.inputs[lag:, :, : wiring.outputs]
        errors = np.multiply(gains, gains * self.outputs[lag:] - targets, self._blame[lag:])
        return float(np.vdot(errors, errors)) / errors.size

    def backward(self, window: Window) -> Singles:
        """The gradient of the last `forward`'s loss, a mean over steps and streams, by the weights."""
        wiring = self.network.wiring
        errors, variance_layer = self._blame[self.lag :], wiring.blocks[3][1]
        excess = np.exp(np.clip(self._drives[..., variance_layer], -40, 10))
        variances = excess + np.float32(LEAST_VARIANCE)
        squares = errors * errors
        squares[..., : wiring.joints] += window.spread[self.lag :]
        self._deltas[..., variance_layer] = 0.5 * (1 - squares / variances) * excess / variances
        transposed = self.network.weights.T.copy()
        if self.closed_loop:
            transposed[variance_layer] = 0
        else:
            errors /= variances
        kernels.backward(
            transposed,
            self.network.rates,
            self._signals,
            self.outputs,
            self._blame,
            self._deltas,
            np.zeros_like(self.potentials),
            np.zeros_like(self._signals[0]),
            self._fed_back,
        )
        rows, columns = wiring.shape
        signals, deltas = self._signals.reshape(-1, rows), self._deltas.reshape(-1, columns)
        gradient, scratch = np.zeros((2, rows, columns), np.float32)
        add_outer_products(signals, deltas, gradient, scratch)
        return gradient / np.float32(len(signals))
