"""Fitting the network's weights, by AdaGrad with dropout."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkbot.grammar.frames.chain import States, marginals
from linkbot.grammar.frames.cues import Cues, Rows, verb_cue
from linkbot.grammar.frames.network import MOST_CUES, Network, restored, shapes, shrunk
from linkbot.grammar.frames.spans import Parse, verbs_of
from linkbot.values.words import Words

_RATE, _FIRST_SQUARE = 0.15, 0.1
_DROPOUT = 0.3
_VERB_START = 2.5
_BATCH = 32
_EPOCHS = 10
_FEWEST_STEPS, _MOST_STEPS = 200, 2000
_PLENTY = 500  # sentences, from which a role's cue must occur twice; that halves the model
_LESSON_STEPS, _LESSON_RATE = 10, 0.3


@dataclass(frozen=True)
class _Sample:
    parse: Parse
    inputs: np.ndarray
    rows: dict[str, np.ndarray]  # by readout; those for roles hold the sentence once for each frame


def fit(parses: Sequence[Parse], vectors: Sequence[np.ndarray], own: int, seed: int) -> Network:
    """The first `own` parses are the user's. The rest are the starter's, which fade out as it goes on."""
    rng = np.random.default_rng(seed)
    network = _untrained(parses, vectors)
    said = Counter(token for parse in parses for token in parse.tokens)

    def masked(tokens: Words) -> Words:
        """Rare words are sometimes hidden, so that the readouts learn what to make of new ones."""
        return tuple("?" if rng.random() < 1 / (said[token] + 3) + 0.02 else token for token in tokens)

    plain = _samples(network, parses, [parse.tokens for parse in parses], vectors)
    hidden = _samples(network, parses, [masked(parse.tokens) for parse in parses], vectors)
    # A verb that was taught only a few times would otherwise be drowned by commoner ones with like vectors.
    for (word, name), count in verbs_of(parses).items():
        row = network.names["verbs"][verb_cue(word)]
        network.weights["verbs"][row, network.states.frames.index(name)] = min(1 + np.log(count), _VERB_START)
    steps = int(np.clip(_EPOCHS * (own + len(parses)) / 2 / _BATCH, _FEWEST_STEPS, _MOST_STEPS))
    squares = {name: np.full_like(weights, _FIRST_SQUARE) for name, weights in network.weights.items()}
    order: list[int] = []
    for step in range(steps):
        if len(order) < _BATCH:
            chances = np.where(np.arange(len(parses)) < own, 1, 1 - step / steps)
            order += rng.permutation(np.flatnonzero(rng.random(len(parses)) < chances)).tolist()
        batch, order = [(plain, hidden)[rng.integers(2)][at] for at in order[:_BATCH]], order[_BATCH:]
        for name, (rows, gradient) in _gradients(network, batch, rng).items():
            square = squares[name][rows] = squares[name][rows] + gradient**2
            network.weights[name][rows] -= _RATE * min(1, 3 * (1 - step / steps)) * gradient / np.sqrt(square)
    # As they will be stored, so that a model answers the same after it was saved.
    network.weights = restored(shrunk(network.weights))
    return network


def fit_lesson(network: Network, parse: Parse, vectors: np.ndarray) -> None:
    """Only cues that are new get weights, so that a lesson changes no sentence that lacks them."""
    first_new = {readout: len(names) + 1 for readout, names in network.names.items()}
    batch, rng = _samples(network, [parse], [parse.tokens], [vectors]) * 8, np.random.default_rng(0)
    for _ in range(_LESSON_STEPS):
        gradients = _gradients(network, batch, rng)
        for readout, first in first_new.items():
            rows, gradient = gradients[readout]
            new = np.asarray(rows) >= first
            network.weights[readout][np.asarray(rows)[new]] -= _LESSON_RATE * gradient[new]


def _untrained(parses: Sequence[Parse], vectors: Sequence[np.ndarray]) -> Network:
    roles: dict[str, set[str]] = {}
    for frame in (frame for parse in parses for frame in parse.frames):
        roles.setdefault(frame.name, set()).update(span.role for span in frame.spans)
    states = States({name: sorted(roles[name]) for name in sorted(roles)})
    names: dict[str, dict[str, int]] = {readout: {} for readout in MOST_CUES}
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes(states, names).items()}
    return Network(Cues.of(parses), states, names, weights | {"centre": np.vstack(vectors).mean(0)})


def _samples(
    network: Network, parses: Sequence[Parse], sentences: Sequence[Words], vectors: Sequence[np.ndarray]
) -> list[_Sample]:
    """The network gains a row for each cue that it lacks."""
    described: list[dict[str, Rows]] = []
    for parse, tokens in zip(parses, sentences, strict=True):
        verbs = [frame.verb for frame in parse.frames]
        shared, own = zip(*(network.cues.of_roles(tokens, verb, verbs) for verb in verbs), strict=True)
        flat = {"shared": [row for rows in shared for row in rows], "own": [r for rows in own for r in rows]}
        described.append({"verbs": network.cues.of_verbs(tokens), **flat})
    for readout in MOST_CUES:
        counts = Counter(cue for each in described for row in each[readout] for cue in row)
        fewest = 1 + (readout != "verbs" and len(parses) >= _PLENTY)
        network.add_cues(readout, (cue for cue, count in counts.items() if count >= fewest))
    return [
        _Sample(
            parse, network.inputs(vector), {name: network.rows(name, rows) for name, rows in each.items()}
        )
        for parse, vector, each in zip(parses, vectors, described, strict=True)
    ]


def _gradients(
    network: Network, batch: Sequence[_Sample], rng: np.random.Generator
) -> dict[str, tuple[np.ndarray | slice, np.ndarray]]:
    """Of the negative log-likelihood: for each array of weights, the rows that it touches and its values."""
    states, gain = network.states, np.float32(1 / (1 - _DROPOUT))
    rows = {name: np.vstack([sample.rows[name] for sample in batch]) for name in MOST_CUES}
    inputs = np.vstack([sample.inputs for sample in batch])
    rows = {name: each * (rng.random(each.shape, np.float32) > _DROPOUT) for name, each in rows.items()}
    inputs *= rng.random(inputs.shape, np.float32) > _DROPOUT
    offsets = np.cumsum([0, *(len(sample.inputs) for sample in batch)])
    chains = [(f, offsets[n], offsets[n + 1]) for n, sample in enumerate(batch) for f in sample.parse.frames]
    words = np.concatenate([np.arange(start, end) for _, start, end in chains])
    lengths = np.array([end - start for _, start, end in chains])
    starts, places = lengths.cumsum() - lengths, np.array([frame.verb for frame, _, _ in chains])
    verbs = words[starts + places]

    frame_scores = gain * network.verb_scores(rows["verbs"], inputs)
    frame_errors = np.exp(frame_scores - frame_scores.max(1, keepdims=True))
    frame_errors /= frame_errors.sum(1, keepdims=True)
    truth = np.full(len(inputs), -1)
    truth[verbs] = [states.frames.index(frame.name) for frame, _, _ in chains]
    frame_errors[np.arange(len(inputs)), truth] -= 1

    scores = gain * network.role_scores(rows["shared"], rows["own"], inputs[words])
    network.anchor(scores, starts, starts + places, frame_scores[verbs])
    errors, step_errors = (
        part.astype(np.float32) for part in marginals(scores, lengths, network.steps())[:2]
    )
    path = np.concatenate([states.path(frame, end - start) for frame, start, end in chains])
    errors[np.arange(len(path)), path] -= 1
    later = np.setdiff1d(np.arange(len(path)), starts)
    np.subtract.at(step_errors, (path[later - 1], path[later]), 1)
    frame_errors[verbs] += errors[starts + places] @ np.eye(len(states.frames) + 1)[states.frame_of]
    errors[starts + places] = 0
    shared_errors = errors @ states.sharing.T

    whole = slice(None)
    return {
        "verbs": _by_cue(rows["verbs"], gain * frame_errors),
        "shared": _by_cue(rows["shared"], gain * shared_errors),
        "own": _by_cue(rows["own"], gain * errors),
        "verb_vectors": (whole, gain * inputs.T @ frame_errors),
        "role_vectors": (whole, gain * inputs[words].T @ shared_errors),
        "own_steps": (whole, step_errors),
        "shared_steps": (whole, states.sharing @ step_errors @ states.sharing.T),
    }


def _by_cue(rows: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, slots = np.nonzero(rows)
    cues, which = np.unique(rows[words, slots], return_inverse=True)
    counts = sparse.csr_matrix((np.ones(len(words), np.float32), (which, words)), (len(cues), len(rows)))
    return cues, counts @ errors
