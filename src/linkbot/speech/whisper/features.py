"""Whisper's log-mel spectrogram."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from linkbot.speech.audio import RATE, Samples
from linkbot.speech.whisper.kernels import Floats

WINDOW = 400
HOP = 160
PEAK = 1.5  # every recording is scaled to this, so that the microphone's gain does not matter


def log_mel(samples: Samples, frames: int, bands: int) -> Floats:
    """`frames` rows of 10 ms each; those past the end of the recording hold silence."""
    wave = np.zeros(frames * HOP + WINDOW, np.float32)
    wave[WINDOW // 2 :][: len(samples)] = samples
    wave *= PEAK / max(np.abs(wave).max(), 1.0)
    windows = sliding_window_view(wave, WINDOW)[::HOP][:frames] * np.hanning(WINDOW + 1)[:-1]
    power = (np.abs(np.fft.rfft(windows)) ** 2).astype(np.float32)
    level = np.log10(np.maximum(power @ _filters(bands), 1e-10))
    return (np.maximum(level, level.max() - 8) + 4) / 4


@functools.cache
def _filters(bands: int) -> Floats:
    """Slaney's mel scale: linear up to 1 kHz (15 mel), logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    return (np.maximum(triangles, 0) * 2 / (high - low)).astype(np.float32)
