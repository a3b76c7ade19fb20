"""The MTRNN of Yamada et al. 2016, equations 1 to 5, as it runs after training.

This is plain NumPy, so that a robot's core starts without a compiler. `kernels` holds the same
recurrence, compiled, with its backward pass.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from linkbot.motion.settings import TrainingSettings

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class Wiring:
    """Where each unit is in the one weight matrix.

    Rows: joints, scene, words, a constant 1, fast units, slow units.
    Columns: fast units, slow units, outputs, the outputs' log variances.
    The outputs predict the first inputs: the joints, or in the paper's protocol all of them.
    """

    joints: int
    features: int
    words: int
    fast: int
    slow: int
    outputs: int

    @classmethod
    def of(cls, settings: TrainingSettings, joints: int, features: int, words: int) -> "Wiring":
        outputs = joints + features + words if settings.protocol == "paper" else joints
        return cls(joints, features, words, settings.fast_units or 0, settings.slow_units or 0, outputs)

    @property
    def inputs(self) -> int:
        return self.joints + self.features + self.words

    @property
    def units(self) -> int:
        return self.fast + self.slow

    @property
    def shape(self) -> tuple[int, int]:
        return self.inputs + 1 + self.units, self.units + 2 * self.outputs

    @property
    def blocks(self) -> tuple[tuple[slice, slice], ...]:
        """The weights into the fast, slow, output and variance layers. All others stay zero."""
        bias_and_fast = slice(self.inputs, self.inputs + 1 + self.fast)
        return (
            (slice(None), slice(0, self.fast)),
            (slice(self.inputs, None), slice(self.fast, self.units)),
            (bias_and_fast, slice(self.units, self.units + self.outputs)),
            (bias_and_fast, slice(self.units + self.outputs, None)),
        )

    def random_weights(self, random: np.random.Generator) -> Singles:
        weights = np.zeros(self.shape, np.float32)
        for block, gain in zip(self.blocks, (0.7, 0.7, 0.1, 0.0), strict=True):
            shape = weights[block].shape
            weights[block] = random.normal(0, gain / np.sqrt(shape[0]), shape)
        # Strong cues bend tanh from the start. With weak ones, "red" and the hue take long to combine.
        cues = weights[self.joints : self.inputs, : self.fast]
        cues[:] = random.normal(0, 0.6, cues.shape)
        cues[: self.features] /= max(1, self.features / 4) ** 0.5
        weights[self.inputs, self.blocks[3][1]] = -4  # the variances start near the size of the first errors
        return weights


@dataclass(frozen=True, eq=False)
class State:
    """Several copies of the network at one moment."""

    potentials: Singles  # copy, unit
    planned: Singles  # step, copy, joint: the next `delay - 1` poses, already predicted

    def copies(self, count: int) -> "State":
        return State(self.potentials.repeat(count, axis=0), self.planned.repeat(count, axis=1))

    def nudged(self, push: np.ndarray) -> "State":
        return replace(self, potentials=(self.potentials + push).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Run:
    poses: Singles  # step, copy, joint
    potentials: Singles  # step, copy, unit: after each step
    end: State


@dataclass(frozen=True, eq=False)
class Network:
    wiring: Wiring
    weights: Singles
    time_constants: tuple[float, float]  # fast, slow
    delay: int

    @classmethod
    def of(cls, settings: TrainingSettings, wiring: Wiring, weights: Singles) -> "Network":
        return cls(
            wiring, weights, (settings.fast_time_constant, settings.slow_time_constant), settings.delay
        )

    @cached_property
    def rates(self) -> Singles:
        return np.reciprocal(np.array(self.time_constants, np.float32)).repeat(
            [self.wiring.fast, self.wiring.slow]
        )

    def blank_state(self, copies: int = 1) -> State:
        return State(
            np.zeros((copies, self.wiring.units), np.float32),
            np.zeros((self.delay - 1, copies, self.wiring.joints), np.float32),
        )

    def run(self, start: State, cues: Singles) -> Run:
        """Run in closed loop. `cues` holds scene and words by step, copy and input."""
        steps, copies, _ = cues.shape
        joints, inputs, units = self.wiring.joints, self.wiring.inputs, self.wiring.units
        poses = np.concatenate([start.planned, np.empty((steps, copies, joints), np.float32)])
        potentials = np.empty((steps, copies, units), np.float32)
        signals = np.ones((copies, self.wiring.shape[0]), np.float32)
        now = start.potentials
        for step in range(steps):
            signals[:, :joints] = poses[step]
            signals[:, joints:inputs] = cues[step]
            np.tanh(now, out=signals[:, inputs + 1 :])
            # One product gives this step's drive and the last step's outputs, hence `delay - 1`.
            drive = signals @ self.weights
            np.tanh(drive[:, units : units + joints], out=poses[step + self.delay - 1])
            now = np.add(now, self.rates * (drive[:, :units] - now), out=potentials[step])
        return Run(poses[:steps], potentials, State(now.copy(), poses[steps:].copy()))

    def variances(self, potentials: Singles) -> Singles:
        """The variance that the network expects of each joint's demonstrated angle, `delay` steps on."""
        head = self.weights[self.wiring.blocks[3]][:, : self.wiring.joints]
        return np.exp(head[0] + np.tanh(potentials[..., : self.wiring.fast]) @ head[1:])
