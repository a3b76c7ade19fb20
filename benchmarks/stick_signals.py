"""The paper's two test signals (its equations 6 and 7), with random amplitudes and phases."""

import numpy as np

RATE = 40
STEPS = 64  # of one motion segment
LAG = 8  # steps by which the wanted output follows the input: one period of its slowest wave
PEAKS = (3, 6, 12)
_REST = 40


def step(random):
    """From -2 to 2 in, and from 0 to 1 out, both times one gain. The phase is when the step comes."""
    high = np.arange(STEPS) >= random.integers(8, STEPS - 8)
    gain = random.uniform(0.5, 1.5)
    return _clip(gain * (4 * high - 2), gain * high)


def sines(random):
    """5, 10 and 20 Hz in, at random phases. 3, 6 and 12 Hz out: always the same motion, at the same gain."""
    gain, phases = random.uniform(0.5, 1.5), random.uniform(0, 2 * np.pi, 3)
    return _clip(_waves(2 * gain, 5, phases), _waves(20 * gain, 3, np.zeros(3)))


def sines_in_phase(random):
    """The same, but each wave of the output starts at the phase of its wave in the input."""
    gain, phases = random.uniform(0.5, 1.5), random.uniform(0, 2 * np.pi, 3)
    return _clip(_waves(2 * gain, 5, phases), _waves(20 * gain, 3, phases))


def segment(outputs):
    return outputs[..., LAG : LAG + STEPS, 0]


def peaks(outputs):
    """The amplitudes at 3, 6 and 12 Hz of each segment, by least squares."""
    angles = 2 * np.pi * np.outer(np.arange(STEPS) / RATE, PEAKS)
    parts = np.linalg.lstsq(np.hstack([np.sin(angles), np.cos(angles)]), segment(outputs).T, rcond=None)[0]
    return np.hypot(parts[:3], parts[3:]).T


def _waves(amplitude, lowest, phases):
    octaves = 2.0 ** np.arange(3)
    angles = 2 * np.pi * lowest * np.outer(np.arange(STEPS) / RATE, octaves) + phases
    return np.sin(angles) @ (amplitude / 2 / octaves)


def _clip(given, wanted):
    return np.pad(given, (0, LAG + _REST))[:, None], np.pad(wanted, (LAG, _REST))[:, None]


SIGNALS = {"step": step, "sines": sines, "sines in phase": sines_in_phase}
