"""The small convolutional network that gives each spot of a glimpse a feature vector, from grey alone."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from linkbot.vision.objects.blobs import CROP

# Each layer's channels, kernel, stride and dilation.
LAYERS = ((16, 5, 2, 1), (32, 3, 2, 1), (48, 3, 1, 1), (48, 3, 1, 2), (48, 1, 1, 1))
INPUTS = 2
CELL = 4  # pixels a side
_GREY = np.array([0.299, 0.587, 0.114], np.float32)

Weights = Sequence[tuple[np.ndarray, np.ndarray]]  # each layer's kernel (out, in, rows, columns) and bias


def inputs(crops: np.ndarray) -> np.ndarray:
    """The object's log grey about its own mean, which no light changes much, and its silhouette."""
    mask = (crops[..., 3] > 0).astype(np.float32)
    grey = np.log(crops[..., :3] @ _GREY + 12)
    mean = (grey * mask).sum(axis=(1, 2), keepdims=True) / (mask.sum(axis=(1, 2), keepdims=True) + 1)
    return np.stack([3 * (grey - mean) * mask, mask], axis=-1)


def cells(images: np.ndarray) -> np.ndarray:
    """The pixel in the middle of each cell's field of view."""
    return images[:, :CROP:CELL, :CROP:CELL]


def features(weights: Weights, crops: np.ndarray) -> np.ndarray:
    """A unit vector for each cell of each crop."""
    state = inputs(crops)
    for depth, ((kernel, bias), (_, size, stride, dilation)) in enumerate(zip(weights, LAYERS, strict=True)):
        pad = dilation * (size // 2)
        padded = np.pad(np.maximum(state, 0) if depth else state, [(0, 0), (pad, pad), (pad, pad), (0, 0)])
        windows = sliding_window_view(padded, (2 * pad + 1,) * 2, axis=(1, 2))
        windows = np.moveaxis(windows[:, ::stride, ::stride, :, ::dilation, ::dilation], 3, -1)
        state = np.tensordot(windows, kernel.transpose(2, 3, 1, 0), 3) + bias
    return np.asarray(state / (np.linalg.norm(state, axis=-1, keepdims=True) + 1e-6))
