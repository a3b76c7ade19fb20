"""Echo state reservoirs: fixed random recurrent networks whose state sums up what they have read."""

import hashlib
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


def run(weights: np.ndarray, inputs: Inputs, sequences: Sequence[Sequence[int]]) -> np.ndarray:
    """The state after each input, as (sequence, step, banks * units). Steps past an end are undefined."""
    order = sorted(range(len(sequences)), key=lambda row: -len(sequences[row]))
    steps = len(sequences[order[0]])
    padded = np.zeros((steps, len(order)), np.intp)
    for column, row in enumerate(order):
        padded[: len(sequences[row]), column] = sequences[row]
    running = (np.array([len(sequence) for sequence in sequences]) > np.arange(steps)[:, None]).sum(1)
    banks, units, _ = weights.shape
    states = np.zeros((len(order), steps, banks, units), np.float32)
    state = np.zeros((banks, len(order), units), np.float32)
    rows = np.array(order)
    for step, count in enumerate(running.tolist()):
        now, state = padded[step, :count], state[:, :count]
        activity = state @ weights
        activity += inputs.drive.take(now, 1)
        np.tanh(activity, out=activity)
        activity *= inputs.take.take(now, 1)
        activity += inputs.keep.take(now, 1) * state
        state = activity
        states[rows[:count], step] = state.swapaxes(0, 1)
    return states.reshape(len(order), steps, -1)
