"""The recurrence over a whole window of steps, and its backward pass, compiled by Numba.

Arrays run by step, stream and unit, and `network.Wiring` gives the order of the units.
"""

import numpy as np

from linkbot.motion.network import Singles
from linkbot.motion.products import compiled, multiply

_ONE, _FLAT = np.float32(1), np.float32(7.5)
_A0, _A1, _A2, _A3, _A4, _A5 = np.array([13749310575, 1964187225, 64324260, 675675, 2145, 1], np.float32)
_B0, _B1, _B2, _B3, _B4, _B5 = np.array([13749310575, 6547290750, 413513100, 7567560, 45045, 66], np.float32)


@compiled
def _tanh(x: np.float32) -> np.float32:
    """Eleven terms of Lambert's continued fraction: within 1e-6, and unlike libm's it vectorises."""
    x = min(max(x, -_FLAT), _FLAT)
    s = x * x
    above = _A0 + s * (_A1 + s * (_A2 + s * (_A3 + s * (_A4 + s * _A5))))
    return x * above / (_B0 + s * (_B1 + s * (_B2 + s * (_B3 + s * (_B4 + s * _B5)))))


@compiled
def forward(
    weights: Singles,
    rates: Singles,
    potentials: Singles,
    jitter: Singles,
    signals: Singles,
    drives: Singles,
    outputs: Singles,
    fed_back: int,
) -> None:
    """Advance `potentials` over the window, and fill in `signals` (the units), `drives` and `outputs`.

    `outputs` starts with the predictions carried over from the last window. The first `fed_back`
    inputs are taken from it: the joints in closed loop, none in open loop.
    """
    steps, streams, width = signals.shape
    units, lag = len(rates), len(outputs) - steps
    for step in range(steps):
        for stream in range(streams):
            for joint in range(fed_back):
                signals[step, stream, joint] = outputs[step, stream, joint]
            active, now = signals[step, stream, width - units :], potentials[stream]
            for unit in range(units):
                active[unit] = _tanh(now[unit])
        multiply(signals[step], weights, drives[step])
        for stream in range(streams):
            drive, now, noise = drives[step, stream], potentials[stream], jitter[step, stream]
            for unit in range(units):
                now[unit] += rates[unit] * (drive[unit] - now[unit]) + noise[unit]
            output, drive = outputs[step + lag, stream], drive[units:]
            for index in range(len(output)):
                output[index] = _tanh(drive[index])


@compiled
def backward(
    transposed: Singles,
    rates: Singles,
    signals: Singles,
    outputs: Singles,
    blame: Singles,
    deltas: Singles,
    to_potentials: Singles,
    to_signals: Singles,
    fed_back: int,
) -> None:
    """From `blame`, the loss's gradient by `outputs`, fill `deltas` with its gradient by the drives.

    The caller has put the variance layer's part in `deltas`. The two `to_` arrays are zeroed scratch.
    """
    steps, streams, width = signals.shape
    units, lag = len(rates), len(outputs) - steps
    for step in range(steps - 1, -1, -1):
        for stream in range(streams):
            delta, carried = deltas[step, stream], to_potentials[stream]
            for unit in range(units):
                delta[unit] = rates[unit] * carried[unit]
            output, error, delta = outputs[step + lag, stream], blame[step + lag, stream], delta[units:]
            for index in range(len(output)):
                delta[index] = error[index] * (_ONE - output[index] * output[index])
        multiply(deltas[step], transposed, to_signals)
        for stream in range(streams):
            for joint in range(fed_back):
                blame[step, stream, joint] += to_signals[stream, joint]
            active, back = signals[step, stream, width - units :], to_signals[stream, width - units :]
            carried = to_potentials[stream]
            for unit in range(units):
                slope = _ONE - active[unit] * active[unit]
                carried[unit] = (_ONE - rates[unit]) * carried[unit] + slope * back[unit]
