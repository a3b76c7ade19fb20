"""Echo state reservoirs: fixed random recurrent networks whose state sums up what they have read."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np


@lru_cache(maxsize=8192)
def code(seed: int, name: str, size: int) -> np.ndarray:
    """Random numbers of unit variance for a name. A hash makes them the same on every NumPy version."""
    noise = np.frombuffer(hashlib.shake_128(f"{seed} {name}".encode()).digest(2 * size), "<i2")
    return noise.astype(np.float32) * np.float32(3**0.5 / 32768)


def recurrent_weights(seed: int, name: str, banks: int, units: int, radius: float) -> np.ndarray:
    """By the circular law, each bank's spectral radius is close to `radius`."""
    return code(seed, name, banks * units**2).reshape(banks, units, units) * np.float32(radius / units**0.5)


@dataclass(frozen=True)
class Inputs:
    """What each distinct input does to each bank of units."""

    drive: np.ndarray  # (banks, inputs, units)
    keep: np.ndarray  # (banks, inputs, 1): the share of the old state that stays
    take: np.ndarray  # (banks, inputs, 1): the share of the new activity that is added


def run(
    weights: np.ndarray, inputs: Inputs, sequences: Sequence[Sequence[int]]
) -> tuple[np.ndarray, np.ndarray]:
    """A row for the state after each input, sequence after sequence, and the first row of each sequence."""
    lengths = np.array([len(sequence) for sequence in sequences])
    starts = lengths.cumsum() - lengths
    flat = np.fromiter(itertools.chain.from_iterable(sequences), np.intp)
    longest_first = starts[np.argsort(-lengths)]
    running = (lengths > np.arange(lengths.max())[:, None]).sum(1)
    banks, units, _ = weights.shape
    states = np.empty((len(flat), banks, units), np.float32)
    state = np.zeros((banks, len(sequences), units), np.float32)
    for step, count in enumerate(running.tolist()):
        rows = longest_first[:count] + step
        now, state = flat[rows], state[:, :count]
        activity = state @ weights
        activity += inputs.drive.take(now, 1)
        np.tanh(activity, out=activity)
        activity *= inputs.take.take(now, 1)
        activity += inputs.keep.take(now, 1) * state
        state = activity
        states[rows] = state.swapaxes(0, 1)
    return states.reshape(len(flat), -1), starts
