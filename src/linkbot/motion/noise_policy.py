"""A policy that is a learned transformation of noise: section 2.5 of the eR@sers 2019 team description."""

from dataclasses import dataclass

import numpy as np

from linkbot.values.episode import Floats

_IMAGINED = 256  # draws of noise that measure how far a step changes the policy; they cost no trial
# What holds a weight back. Few trials can tell where to act, and it takes many to tell how to vary.
_SHIFT_DAMPING, _SHAPE_DAMPING, _SHAPE_BY_STATE_DAMPING = 0.05, 0.3, 30.0
_LARGEST_CHANGE = 1.0  # nats of Kullback-Leibler divergence in one update
_LIKELY_NOISE = np.linspace(-2.5, 2.5, 201)


@dataclass(frozen=True, eq=False)
class NoisePolicy:
    """Each coordinate of the action is `shift + slope n + sum(height tanh(sharpness (n - centre)))`.

    Slope, heights and sharpnesses are positive, as in the paper, so the map from the noise `n` can be
    inverted. A steep unit carries the noise across actions that are never taken, which makes two peaks.
    All of these terms are linear in the state, the positive ones by their logarithms.
    """

    weights: Floats  # by coordinate, term, and 1 followed by the state

    @staticmethod
    def untrained(actions: int, states: int, units: int = 3) -> "NoisePolicy":
        """Close to a standard normal in every state. With no units it stays a Gaussian."""
        weights = np.zeros((actions, 2 + 3 * units, 1 + states))
        if units:
            centres = np.linspace(-1, 1, units + 2)[1:-1] * 2
            weights[:, 1:, 0] = [np.log(0.6), *np.log([0.6 / units] * units), *np.zeros(units), *centres]
        return NoisePolicy(weights)

    def act(self, states: Floats, noise: Floats) -> Floats:
        """A row of each argument gives a row of actions."""
        shift, slope, height, sharpness, centre = self._terms(states)
        steps = height * np.tanh(sharpness * (noise[..., None] - centre))
        return (shift + slope * noise[..., None])[..., 0] + steps.sum(axis=-1)

    def likeliest(self, state: Floats) -> Floats:
        """The action to take outside practice. The mean would not do: it may lie between two peaks."""
        noise = np.tile(_LIKELY_NOISE[:, None], len(self.weights))
        actions = self.act(np.tile(state, (len(noise), 1)), noise)
        density = np.exp(-(noise**2) / 2) / np.gradient(actions, axis=0)
        return np.take_along_axis(actions, density.argmax(axis=0)[None], axis=0)[0]

    def directions(self, states: Floats, noise: Floats) -> Floats:
        """For each trial, the paper's equation 6: the change of the weights for a unit of reward."""
        _, slope, height, sharpness, centre = self._terms(states)
        n = noise[..., None]
        z = sharpness * (n - centre)
        tanh = np.tanh(z)
        rise = height * (1 - tanh**2)  # a unit's first derivative by z
        bend = -2 * tanh * rise  # and its second
        f_n = slope + (sharpness * rise).sum(axis=-1, keepdims=True)
        f_nn = (sharpness**2 * bend).sum(axis=-1, keepdims=True)
        f_term = [np.ones_like(n), slope * n, height * tanh, rise * z, -sharpness * rise]
        f_n_term = [0 * n, slope, sharpness * rise, sharpness * (rise + bend * z), -(sharpness**2) * bend]
        by_term = -((-n * f_n - f_nn) * np.concatenate(f_term, -1) + f_n * np.concatenate(f_n_term, -1))
        return (by_term / f_n**2)[..., None] * _inputs(states)[:, None, None]

    def improved(
        self, states: Floats, noise: Floats, gains: Floats, rate: float, random: np.random.Generator
    ) -> "NoisePolicy":
        """`gains` are rewards less what was expected.

        The rule's step is taken as a natural gradient, so one rate serves however narrow the policy is.
        """
        actions = len(self.weights)
        gradient = np.tensordot(gains, self.directions(states, noise), 1).reshape(actions, -1, 1) / len(gains)
        imagined = self.directions(
            random.choice(states, _IMAGINED), random.standard_normal((_IMAGINED, actions))
        ).reshape(_IMAGINED, actions, -1)
        fisher = imagined.transpose(1, 2, 0) @ imagined.transpose(1, 0, 2) / _IMAGINED
        damping = np.full(self.weights.shape[1:], _SHAPE_BY_STATE_DAMPING)
        damping[:, 0], damping[0] = _SHAPE_DAMPING, _SHIFT_DAMPING
        step = rate * np.linalg.solve(fisher + np.diag(damping.ravel()), gradient)
        change = rate * np.vdot(step, gradient) / 2
        step *= np.sqrt(_LARGEST_CHANGE / max(change, _LARGEST_CHANGE))
        return NoisePolicy(self.weights + step.reshape(self.weights.shape))

    def _terms(self, states: Floats) -> tuple[Floats, ...]:
        terms = np.einsum("ats,ns->nat", self.weights, _inputs(states))
        height, sharpness, centre = np.split(terms[..., 2:], 3, axis=-1)
        return terms[..., :1], np.exp(terms[..., 1:2]), np.exp(height), np.exp(sharpness), centre


def _inputs(states: Floats) -> Floats:
    return np.column_stack([np.ones(len(states)), states])
