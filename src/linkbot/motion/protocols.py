"""The two ways to train. Each is a generator that changes the model's weights, one update a turn."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from linkbot.motion.lessons import Lesson
from linkbot.motion.model import MotionModel
from linkbot.motion.network import Network, Singles
from linkbot.motion.soap import Soap
from linkbot.motion.streams import LONGEST_WAIT, SHORTEST_WAIT, Plan, Streams
from linkbot.motion.unroll import Unroll, Window
from linkbot.values.episode import Floats

STREAMS = 16
_WARM_UP = 50  # updates
_HASTE = (1, 1, 1, 8)  # for each layer; log variances have far to go
_SEQUENCES, _EPISODES = 72, 20  # the paper's
_MOMENTUM = 0.9


class Descent:
    """SOAP on each layer of a network, with a rate that falls to nothing over `updates`."""

    def __init__(self, network: Network, updates: int, rate: float, decay: float) -> None:
        self._wiring, self._updates, self._rate, self._decay = network.wiring, updates, rate, decay
        self._optimisers = [Soap(network.weights[block]) for block in network.wiring.blocks]
        self._usual_norm = np.inf

    def step(self, gradient: Singles, update: int) -> None:
        # A rare bifurcation gives a huge gradient, which would swamp the optimiser's memory.
        wiring, usual = self._wiring, self._usual_norm
        norm = float(np.linalg.norm(gradient[:, : wiring.units])) + 1e-20
        if not np.isfinite(norm):
            return
        gradient[:, : wiring.units + wiring.outputs] *= min(1, 2 * usual / norm)
        self._usual_norm = 0.9 * usual + 0.1 * min(norm, 2 * usual) if update else norm
        rate = self._rate * min((update + 1) / _WARM_UP, 1 - update / self._updates)
        for optimiser, block, haste in zip(self._optimisers, wiring.blocks, _HASTE, strict=True):
            optimiser.step(gradient[block], haste * rate, self._decay / haste)


def tuned(
    model: MotionModel, lessons: Sequence[Lesson], shares: Floats, updates: int, random: np.random.Generator
) -> Iterator[float]:
    """Closed loop, fresh streams for every update, SOAP with a falling rate. Yields the squared error."""
    network, settings = model.network, model.settings
    streams = Streams(model, lessons, random)
    usual = int(np.average(streams.lengths, weights=shares))
    steps = max(2 * usual, max(streams.lengths)) + 4 * SHORTEST_WAIT
    unroll = Unroll(network, steps, STREAMS, closed_loop=True)
    descent = Descent(network, updates, settings.learning_rate, settings.weight_decay)
    jitter = settings.state_noise * random.standard_normal((4 * steps, *unroll.potentials.shape), np.float32)
    plans = _packed(streams.lengths, shares, steps, random)
    for update in range(updates):
        # One stream only waits, for several windows on end, and it begins as `settled` does: blank.
        idle = update // 3 % STREAMS
        if update % 6 == 0:
            unroll.restart(idle)
        chosen = [
            [(steps, int(random.integers(len(lessons))))] if s == idle else next(plans)
            for s in range(STREAMS)
        ]
        window = streams.window(chosen, steps)
        error = unroll.forward(window, jitter[random.integers(3 * steps) :][:steps])
        descent.step(unroll.backward(window), update)
        yield error


def fit(network: Network, windows: Iterable[Window], updates: int, rate: float, fresh: int = STREAMS) -> None:
    """Closed-loop training of a network that is no controller, on windows of `STREAMS` streams.

    The first `fresh` streams begin each window blank, and the others carry their state over.
    """
    descent, unroll = Descent(network, updates, rate, decay=0.01), None
    with threadpool_limits(1):
        for update, window in zip(range(updates), windows, strict=False):
            steps = len(window.inputs) - network.delay + 1
            unroll = unroll or Unroll(network, steps, STREAMS, closed_loop=True)
            unroll.restart(slice(fresh))
            unroll.forward(window, np.zeros((steps, *unroll.potentials.shape), np.float32))
            descent.step(unroll.backward(window), update)


def paper(
    model: MotionModel, lessons: Sequence[Lesson], shares: Floats, updates: int, random: np.random.Generator
) -> Iterator[float]:
    """Open loop over 72 fixed sequences of 20 episodes, uncut, by momentum with an adaptive rate.

    The rate falls while a step would raise the error by over a tenth, and rises after one that lowers it.
    """
    network, streams = model.network, Streams(model, lessons, random)
    order = random.permutation(np.resize(np.arange(len(lessons)), (_SEQUENCES, _EPISODES)).ravel())
    waits = random.integers(SHORTEST_WAIT, LONGEST_WAIT + 1, order.shape)
    plans = np.column_stack([waits, order]).reshape(_SEQUENCES, _EPISODES, 2).tolist()
    steps = max(sum(wait + streams.lengths[lesson] for wait, lesson in plan) for plan in plans)
    window, unroll = streams.window(plans, steps), Unroll(network, steps, _SEQUENCES, closed_loop=False)
    calm = np.zeros((steps, *unroll.potentials.shape), np.float32)
    weights, wired = network.weights, np.zeros_like(network.weights)
    for block in network.wiring.blocks:
        wired[block] = 1 / network.wiring.outputs
    rate, velocity, error = model.settings.learning_rate, np.zeros_like(wired), unroll.forward(window, calm)
    for _ in range(updates):
        velocity = _MOMENTUM * velocity - wired * unroll.backward(window)
        before, last_error = weights.copy(), error
        while True:
            weights[:] = before + rate * velocity
            unroll.restart()
            error = unroll.forward(window, calm)
            if error <= 1.1 * last_error or rate < 1e-12:
                break
            rate *= 0.7
        rate *= 1.05 if error < last_error else 1
        yield error


def _packed(
    lengths: Sequence[int], shares: Floats, steps: int, random: np.random.Generator
) -> Iterator[Plan]:
    """Whole lessons that fit one window, with the steps left over spread among the waits."""
    chosen: list[int] = []
    free = steps
    while True:
        for lesson in random.choice(len(lengths), 4096, p=shares / shares.sum()).tolist():
            if lengths[lesson] + SHORTEST_WAIT > free:
                waits = [SHORTEST_WAIT + int(free * random.random() / len(chosen)) for _ in chosen]
                yield list(zip(waits, chosen, strict=True))
                chosen, free = [], steps
            chosen.append(lesson)
            free -= lengths[lesson] + SHORTEST_WAIT
