import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp

from linkbot.grammar.calibration import calibrate, confidence
from linkbot.grammar.paper import COMPREHENSION
from linkbot.grammar.readout import ZERO, Choices, fit
from linkbot.grammar.reservoir import Inputs, code, recurrent_weights, run


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=6), min_size=1, max_size=4))
def test_a_batch_follows_the_update_equation(sequences):
    chance = np.random.default_rng(0)
    weights = recurrent_weights(0, "test", 2, 5, 0.8)
    inputs = Inputs(*(chance.random((2, 4, size), np.float32) for size in (5, 1, 1)))
    states, starts = run(weights, inputs, sequences)
    for sequence, start in zip(sequences, starts, strict=True):
        state = np.zeros((2, 5))
        for step, n in enumerate(sequence, start):
            echo = np.einsum("bi,bij->bj", state, weights)
            state = inputs.keep[:, n] * state + inputs.take[:, n] * np.tanh(echo + inputs.drive[:, n])
            np.testing.assert_allclose(states[step], state.ravel(), atol=1e-5)


def test_codes_never_change_as_model_files_depend_on_them():
    np.testing.assert_allclose(code(0, "kind 1", 3), [-0.7945, -0.6455, -0.2514], atol=1e-4)


def test_the_readout_reaches_the_optimum_that_scipy_finds():
    chance = np.random.default_rng(1)
    states, start = chance.normal(size=(30, 4)).astype("f4"), chance.normal(size=(2, 4)).astype("f4")
    cases = [
        ([*chance.choice(60, 3).tolist(), ZERO], int(chance.integers(4)), chance.random()) for _ in range(40)
    ]
    choices = Choices()
    for case in cases:
        choices.add(*case)

    def loss(flat):
        scores = np.append(states @ flat.reshape(2, 4).T, 0)
        misfit = sum(weight * (logsumexp(scores[o]) - scores[o[taken]]) for o, taken, weight in cases)
        return misfit + ((flat - start.ravel()) ** 2).sum()

    np.testing.assert_allclose(
        fit(start, states, choices, 2, 100).ravel(), minimize(loss, np.zeros(8)).x, atol=0.02
    )


def test_calibration_tames_an_overconfident_network():
    signs = (1.0, 8.0, 0.0, 0.0, 0.0)
    weights = calibrate([(signs, trial % 10 < 7) for trial in range(300)])
    assert abs(confidence(weights, signs) - 0.7) < 0.02


def test_the_papers_reservoir_has_its_spectral_radius():
    assert abs(abs(np.linalg.eigvals(COMPREHENSION.weights(0))).max() - 1) < 0.015
