"""The paper's fixed layer: the five butterfly stages of a 32-point FFT, with every stage kept."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from linkbot.motion.network import Singles

WINDOW = 32
_SIZES = (2, 4, 8, 16, 32)
_TWIDDLES = [np.exp(-2j * np.pi * np.arange(size // 2) / size).astype(np.complex64) for size in _SIZES]
# The spectrum of a real signal mirrors itself, so half of each stage says it all.
FEATURES = WINDOW + sum(WINDOW // size * (size // 2 + 1) for size in _SIZES)


def windows(axes: Singles) -> Singles:
    """For each step and axis, the last 32 samples. The stick was at rest before the first."""
    return sliding_window_view(np.pad(axes, ((WINDOW - 1, 0), (0, 0))), WINDOW, axis=0)


def stages(window: Singles) -> Iterator[np.ndarray]:
    """Each stage holds spectra of interleaved samples: first 16 of 2 points, and last one of 32."""
    spectra = window[..., None].astype(np.complex64)
    for twiddles in _TWIDDLES:
        half = spectra.shape[-2] // 2
        even, odd = spectra[..., :half, :], twiddles * spectra[..., half:, :]
        spectra = np.concatenate([even + odd, even - odd], axis=-1)
        yield spectra


def features(window: Singles) -> Singles:
    """Every stage's moduli, which no phase changes, and the last stage itself, which keeps the phases.

    The earlier stages' real and imaginary parts would add nothing: they are sums of the last one's.
    """
    parts, lead = [], window.shape[:-2]
    for size, spectra in zip(_SIZES, stages(window), strict=True):
        half = spectra[..., : size // 2 + 1] / np.float32(size**0.5)
        parts.append(np.abs(half))
    parts += [2 * half.real, 2 * half.imag[..., 1:-1]]
    return np.concatenate([part.reshape(*lead, -1) for part in parts], axis=-1)
