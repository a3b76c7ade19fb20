from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from linkbot.motion.stick.butterfly import FEATURES, WINDOW, features, stages, windows
from linkbot.motion.stick.fitting import gradient
from linkbot.motion.stick.network import ButterflyNetwork, Run
from linkbot.storage.stick_model import load_stick_model

STORED = load_stick_model(Path(__file__).parents[1] / "stored" / "stick-1.safetensors")
SAMPLES = arrays(np.float32, (1, WINDOW), elements=st.floats(-1, 1, width=32))


@given(SAMPLES)
def test_each_stage_is_the_fourier_transform_of_interleaved_samples(window):
    for stage in stages(window):
        interleaved = window[0].reshape(-1, stage.shape[1]).T
        assert stage[0] == pytest.approx(np.fft.fft(interleaved), abs=1e-4)


@given(SAMPLES, st.integers(1, WINDOW))
def test_the_last_moduli_ignore_the_phase(window, shift):
    moduli = np.s_[-WINDOW - 17 : -WINDOW]
    assert features(np.roll(window, shift))[moduli] == pytest.approx(features(window)[moduli], abs=1e-4)


def test_the_trainer_follows_the_slope_of_the_network_that_runs():
    random, units = np.random.default_rng(0), 16
    compression, weights, way, axes, wanted = (
        random.normal(0, 0.2, shape).astype(np.float32)
        for shape in [(2 * FEATURES, 5), (6 + units, units + 3), (6 + units, units + 3), (40, 2), (40, 3)]
    )
    rates = np.linspace(0.2, 1, units, dtype=np.float32)

    def loss(weights):
        run = Run(ButterflyNetwork(compression, weights, rates, 1.0), 2)
        return np.linalg.norm([run.step(row) for row in axes] - wanted)

    heard, calm = features(windows(axes)) @ compression, np.zeros((40, 1, units), np.float32)
    slope = gradient(weights, rates, calm[0].copy(), calm, heard[:, None], wanted[:, None])
    assert np.vdot(slope, way) == pytest.approx(
        (loss(weights + way / 200) - loss(weights - way / 200)) * 100, rel=0.02
    )


@pytest.mark.parametrize("seed", range(3))
def test_untaught_movements_stay_within_the_taught_motions_and_end_at_rest(seed):
    thrashing = np.random.default_rng(seed).uniform(-1, 1, (20, 6)).repeat(10, axis=0)
    offsets = STORED.respond(np.vstack([thrashing, np.zeros((300, 6))]))
    assert np.abs(offsets).max() < 1
    assert not offsets[:, STORED.joints.index("HeadYaw")].any()
    assert np.abs(offsets[-200:]).max() < 0.05
