import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from linkbot.motion.noise_policy import NoisePolicy


def trained(reward, states, updates):
    random, policy = np.random.default_rng(0), NoisePolicy.untrained(1, states)
    for _ in range(updates):
        seen, noise = random.uniform(-1, 1, (200, states)), random.standard_normal((200, 1))
        rewards = reward(seen, policy.act(seen, noise)[:, 0])
        policy = policy.improved(seen, noise, rewards - rewards.mean(), 0.5, random)
    return policy


@given(st.integers(0, 10_000))
def test_the_papers_rule_is_the_gradient_of_an_actions_log_density(seed):
    random = np.random.default_rng(seed)
    start = NoisePolicy.untrained(1, 2).weights
    weights, way = start + random.normal(0, 0.3, start.shape), random.normal(0, 1e-4, start.shape)
    state, noise = random.uniform(-1, 1, (1, 2)), random.standard_normal((1, 1))
    action = NoisePolicy(weights).act(state, noise)[0, 0]

    def log_density(policy):
        def f(n):
            return policy.act(state, np.array([[n]]))[0, 0]

        n = brentq(lambda n: f(n) - action, -10, 10, xtol=1e-14)
        return -(n**2) / 2 - np.log((f(n + 1e-4) - f(n - 1e-4)) / 2e-4)

    change = (log_density(NoisePolicy(weights + way)) - log_density(NoisePolicy(weights - way))) / 2
    assert np.isclose(np.vdot(NoisePolicy(weights).directions(state, noise), way), change, 1e-3, 1e-9)


def test_it_learns_two_peaks_and_never_settles_between_them():
    policy = trained(lambda _, a: np.exp(-((abs(a) - 2) ** 2)), 0, 60)
    actions = policy.act(np.zeros((2000, 0)), np.random.default_rng(1).standard_normal((2000, 1)))
    assert min(np.mean(abs(actions - peak) < 0.75) for peak in (-2, 2)) > 0.3
    assert abs(abs(policy.likeliest(np.zeros(0))[0]) - 2) < 0.3


def test_the_action_follows_the_state():
    policy = trained(lambda state, a: np.exp(-((a - 1.5 * state[:, 0]) ** 2)), 1, 60)
    assert np.allclose([policy.likeliest(np.array([state]))[0] for state in (-1, 1)], [-1.5, 1.5], atol=0.2)
