"""The few loops that NumPy is too slow for. Weights stay 8-bit: decoding is bound by reading them."""

import numba
import numpy as np
from numpy.typing import NDArray

from linkbot.values.paths import cache_folder

Floats = NDArray[np.float32]
Bytes = NDArray[np.int8]

numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(cache_folder() / "numba")  # type: ignore[attr-defined]
compiled = numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")


@compiled
def times_few(rows: Floats, weight: Bytes) -> Floats:
    """`rows @ weight.T` for a handful of rows, reading each weight from memory once."""
    count, width = rows.shape
    product = np.empty((count, len(weight)), np.float32)
    for unit in range(0, len(weight), 4):
        for row in range(0, count - 1, 2):
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = np.float32(0)
            for k in range(width):
                a, b = rows[row, k], rows[row + 1, k]
                w0, w1 = np.float32(weight[unit, k]), np.float32(weight[unit + 1, k])
                w2, w3 = np.float32(weight[unit + 2, k]), np.float32(weight[unit + 3, k])
                a0, a1, a2, a3 = a0 + a * w0, a1 + a * w1, a2 + a * w2, a3 + a * w3
                b0, b1, b2, b3 = b0 + b * w0, b1 + b * w1, b2 + b * w2, b3 + b * w3
            product[row, unit], product[row, unit + 1] = a0, a1
            product[row, unit + 2], product[row, unit + 3] = a2, a3
            product[row + 1, unit], product[row + 1, unit + 1] = b0, b1
            product[row + 1, unit + 2], product[row + 1, unit + 3] = b2, b3
        if count % 2:
            row = count - 1
            a0 = a1 = a2 = a3 = np.float32(0)
            for k in range(width):
                a = rows[row, k]
                a0 += a * np.float32(weight[unit, k])
                a1 += a * np.float32(weight[unit + 1, k])
                a2 += a * np.float32(weight[unit + 2, k])
                a3 += a * np.float32(weight[unit + 3, k])
            product[row, unit], product[row, unit + 1] = a0, a1
            product[row, unit + 2], product[row, unit + 3] = a2, a3
    return product


@compiled
def layer_norm(rows: Floats, gain: Floats, bias: Floats) -> Floats:
    count, width = rows.shape
    normed = np.empty_like(rows)
    for row in range(count):
        total = spread = np.float32(0)
        for k in range(width):
            total += rows[row, k]
        mean = total / np.float32(width)
        for k in range(width):
            spread += (rows[row, k] - mean) * (rows[row, k] - mean)
        scale = np.float32(1) / np.sqrt(spread / np.float32(width) + np.float32(1e-5))
        for k in range(width):
            normed[row, k] = (rows[row, k] - mean) * scale * gain[k] + bias[k]
    return normed


def gelu(rows: Floats) -> Floats:
    """The usual tanh form, in place where it can be."""
    inner = rows * rows
    inner *= 0.035677408
    inner += 0.79788456
    inner *= rows
    np.tanh(inner, out=inner)
    inner += 1
    inner *= rows
    inner *= 0.5
    return inner
