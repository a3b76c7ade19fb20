"""Back-propagation through time for the butterfly RNN, on the MTRNN's kernels and optimiser."""

from collections.abc import Callable, Sequence

import numpy as np

from linkbot.motion import kernels
from linkbot.motion.network import Singles
from linkbot.motion.products import add_outer_products
from linkbot.motion.soap import Soap
from linkbot.motion.stick.butterfly import features, windows
from linkbot.motion.stick.network import ButterflyNetwork
from linkbot.values.episode import Floats

Clip = tuple[Floats, Floats]  # the stick's axes and the wanted outputs, a row a step; both end at rest

UPDATES = 4000
_UNITS, _COMPRESSED = 80, 63
_STREAMS, _STEPS = 16, 64
_RATE, _DECAY, _JITTER = 0.004, 0.02, 0.01
_RESTARTS = 0.1  # the share of windows after which a stream begins anew, as at a press of the button
_WIDEST = 0.5  # of tanh's range
_CHUNK = 4096


def fit(
    clips: Sequence[Clip],
    random: np.random.Generator,
    updates: int = UPDATES,
    layer: Callable[[Singles], Singles] = features,
) -> ButterflyNetwork:
    """The clips are played one after another, so that the network also learns to come back to rest."""
    axes, wanted = (np.concatenate(side).astype(np.float32) for side in zip(*clips, strict=True))
    starts = np.cumsum([0, *(len(clip[0]) for clip in clips[:-1])])
    seen = windows(axes)
    compression = _principal_axes(layer(seen[random.integers(len(seen), size=_CHUNK)]))
    heard = np.concatenate(
        [layer(seen[at : at + _CHUNK]) @ compression for at in range(0, len(seen), _CHUNK)]
    )
    reach = float(np.abs(wanted).max()) / _WIDEST
    rates = np.geomspace(1, 0.1, _UNITS, dtype=np.float32).clip(max=0.5) * 2
    weights = random.normal(0, 0.05, (heard.shape[1] + 1 + _UNITS, _UNITS + wanted.shape[1])).astype(
        np.float32
    )
    weights[:, _UNITS:] = 0
    optimiser, potentials = Soap(weights), np.zeros((_STREAMS, _UNITS), np.float32)
    places = random.choice(starts, _STREAMS)
    jitter = random.normal(0, _JITTER, (_STEPS, _STREAMS, _UNITS)).astype(np.float32)
    for update in range(updates):
        steps = (places + np.arange(_STEPS)[:, None]) % len(heard)
        jitter = np.roll(jitter, random.integers(jitter.size))
        slope = gradient(weights, rates, potentials, jitter, heard[steps], wanted[steps] / np.float32(reach))
        optimiser.step(slope, _RATE * min((update + 1) / 50, 1 - update / updates), _DECAY)
        anew = random.random(_STREAMS) < _RESTARTS
        places = np.where(anew, random.choice(starts, _STREAMS), places + _STEPS)
        potentials[anew] = 0
    return ButterflyNetwork(compression, weights, rates, reach)


def gradient(
    weights: Singles, rates: Singles, potentials: Singles, jitter: Singles, heard: Singles, wanted: Singles
) -> Singles:
    """Of the errors' norm, so that a rare bad window does not rule. Moves `potentials` on."""
    (steps, streams, inputs), (rows, columns) = heard.shape, weights.shape
    signals = np.ones((steps, streams, rows), np.float32)
    signals[..., :inputs] = heard
    drives, deltas = np.empty((2, steps, streams, columns), np.float32)
    outputs = np.empty_like(wanted)
    kernels.forward(weights, rates, potentials, jitter, signals, drives, outputs, 0)
    blame = outputs - wanted
    blame /= np.linalg.norm(blame) + np.float32(1e-9)
    scratch = np.zeros_like(potentials), np.zeros_like(signals[0])
    kernels.backward(weights.T.copy(), rates, signals, outputs, blame, deltas, *scratch, 0)
    total, part = np.zeros((2, rows, columns), np.float32)
    add_outer_products(signals.reshape(-1, rows), deltas.reshape(-1, columns), total, part)
    return total


def _principal_axes(samples: Singles) -> Singles:
    """The paper trains its lower layers without a teacher too. Weak directions are raised only part way."""
    powers, directions = np.linalg.eigh(samples.T @ samples / len(samples))
    powers, directions = powers[-_COMPRESSED:].clip(0), directions[:, -_COMPRESSED:]
    return (directions / np.sqrt(powers + 0.01 * powers[-1])).astype(np.float32)
