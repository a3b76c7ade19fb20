"""Telling sound from the room's steady noise, 10 ms at a time, at almost no cost."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from linkbot.speech.audio import RATE, Samples

FRAME = RATE // 100
WINDOW = 512
BAND_EDGES = np.array([120, 450, 800, 1250, 1900, 2800, 4200, 7600]) * WINDOW // RATE
SMOOTHING = 3  # frames
NOISE_FRAMES = 200  # the room's noise is what the quietest tenth of these hold
ABOVE_NOISE = 7.0  # dB, in the two bands that stand out most
QUIETEST = 30.0  # dB a band: about -75 dB of full scale
BELOW_PEAK = 35.0  # dB: breath and echo that trail the speech by this much are silence


class ActivityDetector:
    def __init__(self) -> None:
        self._taper = np.hanning(WINDOW)
        self._overlap = np.zeros(0)
        self._power = np.zeros((0, len(BAND_EDGES) - 1))

    def detect(self, samples: Samples) -> NDArray[np.bool_]:
        """Which frames hold sound. `samples` is a whole number of frames."""
        earlier = WINDOW + (SMOOTHING - 2) * FRAME
        wave = np.concatenate([self._overlap, samples])
        wave = np.pad(wave, (earlier + len(samples) - len(wave), 0), "reflect")
        self._overlap = wave[-earlier:]
        spectra = np.abs(np.fft.rfft(sliding_window_view(wave, WINDOW)[::FRAME] * self._taper)) ** 2
        bands = np.add.reduceat(spectra, BAND_EDGES, axis=1)[:, :-1] / np.diff(BAND_EDGES)
        power = sliding_window_view(bands, SMOOTHING, axis=0).mean(axis=-1)
        self._power = np.concatenate([self._power, power])[-NOISE_FRAMES:]
        tenth = len(self._power) // 10
        noise = np.maximum(_decibels(np.partition(self._power, tenth, axis=0)[tenth]), QUIETEST)
        contrast = np.sort(_decibels(power) - noise, axis=1)[:, -2:].mean(axis=1)
        peak = _decibels(self._power[-NOISE_FRAMES // 4 :]).max()
        return (contrast > ABOVE_NOISE) & (_decibels(power.max(axis=1)) > peak - BELOW_PEAK)


def _decibels(power: NDArray) -> NDArray:
    return 10 * np.log10(power + 1e-9)
