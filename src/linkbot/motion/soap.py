"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of Shampoo's preconditioner."""

import numpy as np

from linkbot.motion.network import Singles

_MOMENTUM, _MEMORY = 0.95, 0.99
_REFRESH = 20  # updates between changes of basis


class Soap:
    """Updates one matrix in place."""

    def __init__(self, weights: Singles) -> None:
        self._weights, self._updates = weights, 0
        self._mean = np.zeros(weights.shape, np.float32)
        self._square = np.zeros(weights.shape, np.float32)  # in the rotated basis
        self._covariances = [np.zeros((size, size), np.float32) for size in weights.shape]
        self._bases = [np.eye(size, dtype=np.float32) for size in weights.shape]

    def step(self, gradient: Singles, rate: float, decay: float) -> None:
        if self._updates:
            left, right = self._bases
            self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
            self._square += (1 - _MEMORY) * ((left.T @ gradient @ right) ** 2 - self._square)
            rotated = left.T @ self._mean @ right / (np.sqrt(self._square) + 1e-12)
            unbias = (1 - _MEMORY**self._updates) ** 0.5 / (1 - _MOMENTUM**self._updates)
            self._weights *= 1 - rate * decay
            self._weights -= rate * unbias * (left @ rotated @ right.T)
        for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
            covariance += (1 - _MEMORY) * (side @ side.T - covariance)
        if self._updates % _REFRESH == 0 or self._updates < _REFRESH:
            self._change_basis()
        self._updates += 1

    def _change_basis(self) -> None:
        """One round of orthogonal iteration, which keeps each direction beside its second moment."""
        for axis, (covariance, basis) in enumerate(zip(self._covariances, self._bases, strict=True)):
            scaled = covariance / (np.trace(covariance) + 1e-30)
            if self._updates == 0:
                self._bases[axis] = np.linalg.eigh(scaled)[1][:, ::-1].copy()
                continue
            image = scaled @ basis + 1e-9 * basis
            order = np.argsort(-np.sum(basis * image, axis=0))
            self._square = self._square.take(order, axis)
            self._bases[axis] = np.linalg.qr(image[:, order])[0]
