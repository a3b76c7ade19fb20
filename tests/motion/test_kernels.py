import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.motion.network import Network, Wiring
from linkbot.motion.products import add_outer_products, multiply
from linkbot.motion.soap import Soap
from linkbot.motion.unroll import Unroll, Window

STEPS, STREAMS = 30, 5


def random_case(outputs, delay):
    random, wiring = np.random.default_rng(0), Wiring(3, 2, 4, fast=13, slow=9, outputs=outputs)
    weights = np.zeros(wiring.shape, np.float32)
    for block in wiring.blocks:
        weights[block] = random.normal(0, 0.3, weights[block].shape)

    def noise(size, *shape):
        return random.normal(0, size, shape).astype(np.float32)

    rows = STEPS + delay - 1
    window = Window(noise(0.5, rows, STREAMS, wiring.inputs), noise(0.1, rows, STREAMS, 3) ** 2)
    return Network(wiring, weights, (2, 12), delay), window, noise(0.02, STEPS, STREAMS, wiring.units)


@pytest.mark.parametrize("delay", [2, 4])
@pytest.mark.parametrize(("closed_loop", "outputs"), [(True, 3), (False, 9)])
def test_gradients_match_autograd(closed_loop, outputs, delay):
    torch = pytest.importorskip("torch")
    from torch_mtrnn import torch_gradient

    network, window, jitter = random_case(outputs, delay)
    unroll = Unroll(network, STEPS, STREAMS, closed_loop)
    unroll.forward(window, jitter)  # so that the window under test starts from a carried state
    carried = unroll.potentials.copy(), unroll.outputs[1 - delay :].copy()
    unroll.forward(window, jitter)
    gradient = unroll.backward(window)

    wanted, wanted_outputs = torch_gradient(network, window, jitter, *carried, closed_loop, torch.float64)
    np.testing.assert_allclose(unroll.outputs[delay - 1 :], wanted_outputs, atol=2e-5)
    for block in network.wiring.blocks:
        np.testing.assert_allclose(gradient[block], wanted[block], atol=1e-4 * np.abs(wanted[block]).max())


def test_the_live_network_runs_as_the_trained_one():
    network, window, jitter = random_case(3, delay=4)
    unroll = Unroll(network, STEPS, STREAMS, closed_loop=True)
    unroll.forward(window, 0 * jitter)
    first = network.run(network.blank_state(STREAMS), window.inputs[:11, :, 3:])
    second = network.run(first.end, window.inputs[11:STEPS, :, 3:])
    np.testing.assert_allclose(np.concatenate([first.poses, second.poses]), unroll.outputs[:STEPS], atol=2e-5)
    np.testing.assert_allclose(second.end.potentials, unroll.potentials, atol=2e-5)


def test_an_input_reaches_the_joints_after_the_prediction_delay():
    network, window, _ = random_case(3, delay=4)
    cues, start = window.inputs[:STEPS, :1, 3:], network.blank_state()
    other = cues.copy()
    other[10] += 1
    differs = np.any(network.run(start, cues).poses != network.run(start, other).poses, axis=(1, 2))
    assert differs.argmax() == 14


@given(st.integers(1, 300), st.integers(1, 40), st.integers(16, 110))
def test_products_of_any_shape(rows, depth, columns):
    random = np.random.default_rng(rows)
    a, b, c = (
        random.standard_normal(s, np.float32) for s in [(rows, depth), (depth, columns), (rows, columns)]
    )
    padded = np.full((rows + 2, columns), 7, np.float32)
    multiply(a, b, padded[1:-1])
    np.testing.assert_allclose(padded[1:-1], a @ b, atol=1e-4)
    assert (padded[[0, -1]] == 7).all()
    total = b.copy()
    add_outer_products(a, c, total, np.empty_like(b))
    np.testing.assert_allclose(total, b + a.T @ c, atol=1e-3)


def test_soap_solves_a_badly_conditioned_problem():
    random = np.random.default_rng(0)
    inputs = (
        random.normal(size=(200, 12)) * np.logspace(0, -2, 12) @ np.linalg.qr(random.normal(size=(12, 12)))[0]
    )
    wanted, weights = random.normal(size=(12, 5)), np.zeros((12, 5), np.float32)
    soap = Soap(weights)
    for update in range(600):
        soap.step((inputs.T @ inputs @ (weights - wanted)).astype(np.float32), 0.05 * (1 - update / 600), 0)
    np.testing.assert_allclose(weights, wanted, atol=0.02)
