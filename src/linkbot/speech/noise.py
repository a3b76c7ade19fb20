"""Noise to put over synthetic speech, for trials and benchmarks."""

import numpy as np

from linkbot.speech.audio import RATE, Samples, to_samples

NOISES = ("white", "pink", "motor")
LOUDNESS = 2000  # of trimmed speech: its root mean square


def trimmed(samples: np.ndarray) -> np.ndarray:
    """The speech alone, without the silence around it, at a fixed loudness."""
    wave = samples.astype(float)
    level = np.sqrt(np.convolve(wave**2, np.ones(160) / 160, "same"))
    loud = np.flatnonzero(level > level.max() / 50)
    wave = wave[loud[0] : loud[-1]]
    return np.asarray(wave * LOUDNESS / wave.std())


def noise(kind: str, length: int, rng: np.random.Generator) -> np.ndarray:
    """Of unit power. A motor is a wavering whine with its harmonics, over pink noise."""
    wave = rng.normal(size=length)
    if kind != "white":
        hertz = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 50)
        wave = np.fft.irfft(np.fft.rfft(wave) / np.sqrt(hertz), length)
    if kind == "motor":
        seconds = np.arange(length) / RATE
        phase = 2 * np.pi * np.cumsum(rng.uniform(150, 400) * (1 + 0.05 * np.sin(3 * seconds))) / RATE
        whine = np.sum([np.sin(harmonic * phase) / harmonic for harmonic in range(1, 9)], axis=0)
        wave = wave / wave.std() + whine / whine.std()
    return np.asarray(wave / wave.std())


def in_noise(
    wave: np.ndarray, rng: np.random.Generator, decibels: float = 10, before: float = 1.0
) -> Samples:
    """`wave` from `trimmed`, with noise from `before` seconds ahead of it until 2 s after it."""
    padded = np.pad(wave, (int(before * RATE), 2 * RATE))
    return to_samples(
        padded + noise(rng.choice(NOISES), len(padded), rng) * LOUDNESS * 10 ** (-decibels / 20)
    )
