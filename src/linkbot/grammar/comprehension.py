"""The network that reads a sentence: fixed reservoirs, and three trained linear readouts.

A first pass runs forwards and backwards over the words. Its readouts find the anchor of each action,
and tell the kind of a word from its surroundings. A second pass runs outwards from each anchor. Its
readout points at the word for each slot of that action.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkbot.grammar.alignment import FIRST, NAME, SLOTS, Action
from linkbot.grammar.lexicon import DETAIL, EDGE, EITHER, GLUE, REPEAT, THING, VERB, Token
from linkbot.grammar.readout import ZERO, Choices, fit
from linkbot.grammar.reservoir import Inputs, code, recurrent_weights, run

# What a word does to a bank, as (keep, take). Banks differ in the kinds of word that move them, so some
# see the bare order of verbs and objects, whatever fillers lie between, and some a clause's glue alone.
_SKIP, _STEP, _BLEND, _GATHER, _CLEAR = (1.0, 0.0), (0.0, 1.0), (0.5, 0.5), (0.85, 0.6), (0.0, 0.0)
_BANKS = (
    # glue, verb, first argument, later argument
    (_STEP, _STEP, _STEP, _STEP),
    (_STEP, _STEP, _STEP, _STEP),
    (_BLEND, _BLEND, _BLEND, _BLEND),
    (_GATHER, _CLEAR, _CLEAR, _CLEAR),
    (_GATHER, _CLEAR, _CLEAR, _CLEAR),
    (_GATHER, _CLEAR, _SKIP, _SKIP),
    (_GATHER, _CLEAR, _SKIP, _SKIP),
    (_SKIP, _STEP, _STEP, _STEP),
    (_SKIP, _STEP, _SKIP, _SKIP),
    (_SKIP, _STEP, _STEP, _SKIP),
    (_SKIP, _STEP, _SKIP, _STEP),
)
_COLUMN = {GLUE: 0, VERB: 1, THING: 2, EITHER: 2, DETAIL: 3, REPEAT: 3}
_GATES = np.array(
    [[bank[_COLUMN[kind]] if kind != EDGE else _STEP for kind in range(EDGE + 1)] for bank in _BANKS],
    np.float32,
)
_UNITS = 48
_RADIUS = 0.8
_WIDTH = len(_BANKS) * _UNITS
_OWN = 64
_CONTEXT = 2 * _WIDTH + _OWN
_EDGE = Token(EDGE)

# The kinds that an untaught word is taken for, by the slots that it would fill.
GUESSES: tuple[tuple[int, ...], ...] = ((), (NAME,), (FIRST,), (FIRST + 1,))
_GUESS = {GLUE: 0, REPEAT: 0, VERB: 1, THING: 2, EITHER: 2, DETAIL: 3}
# Outputs of the second pass: a pointer for each slot, then "this slot is empty" for each.
EMPTY = SLOTS
SHAPES = {
    "kinds": (len(GUESSES), 2 * _WIDTH),
    "anchors": (1, _CONTEXT),
    "slots": (2 * SLOTS, _CONTEXT + 4 * _WIDTH),
}


class Sample(NamedTuple):
    tokens: tuple[Token, ...]
    actions: Sequence[Action]
    weight: float = 1.0


@dataclass(frozen=True)
class Heard:
    """Sentences after the first pass."""

    inputs: Inputs
    sentences: list[list[int]]
    states: np.ndarray
    starts: np.ndarray
    own: np.ndarray

    def around(self, places: Sequence[tuple[int, int]]) -> np.ndarray:
        """For each (sentence, position), the states on reaching that word from the left and the right."""
        rows = [(2 * index, 2 * index + 1) for index, _ in places]
        steps = [(at, len(self.sentences[index]) - 1 - at) for index, at in places]
        return self.states[self.starts[np.array(rows)] + steps].reshape(len(places), -1)

    def context(self, places: Sequence[tuple[int, int]]) -> np.ndarray:
        return np.hstack([self.around(places), self.own[[self.sentences[i][at] for i, at in places]]])


def candidates(tokens: Sequence[Token]) -> list[int]:
    return [position for position, token in enumerate(tokens) if token.slots]


def guess_of(token: Token) -> int:
    return _GUESS[token.kind]


class Comprehension:
    def __init__(self, seed: int, readouts: dict[str, np.ndarray] | None = None) -> None:
        self.seed = seed
        self.readouts = readouts or {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
        self._weights = recurrent_weights(seed, "comprehension", len(_BANKS), _UNITS, _RADIUS)
        self._origin_units = np.argsort(code(seed, "pairs", _CONTEXT), kind="stable")[:_WIDTH]
        # Every other pair of units meets the word itself, and the rest its surroundings.
        units = np.arange(_WIDTH)
        self._word_units = np.where(units % 4 < 2, 2 * _WIDTH + units // 4 % _OWN, self._origin_units[::-1])
        self._drives: dict[Token, np.ndarray] = {}

    def hear(self, sentences: Sequence[Sequence[Token]]) -> Heard:
        numbers = {_EDGE: 0}
        coded = [[numbers.setdefault(token, len(numbers)) for token in tokens] for tokens in sentences]
        drives = np.array([self._drive(token) for token in numbers])
        gates = _GATES[:, [token.kind for token in numbers]]
        banked = drives[:, :_WIDTH].reshape(len(numbers), len(_BANKS), _UNITS).swapaxes(0, 1)
        inputs = Inputs(np.ascontiguousarray(banked), gates[..., :1].copy(), gates[..., 1:].copy())
        both_ways = [[0, *words[::step][:-1]] for words in coded for step in (1, -1)]
        return Heard(inputs, coded, *run(self._weights, inputs, both_ways), np.tanh(drives[:, _WIDTH:]))

    def slot_states(self, heard: Heard, anchors: Sequence[tuple[int, int, Sequence[int]]]) -> np.ndarray:
        """A row for each candidate word of each (sentence, anchor, candidates)."""
        outwards = []
        for index, anchor, _ in anchors:
            words = heard.sentences[index]
            outwards += [[0, *words[anchor + 1 : -1]], [0, *words[1:anchor][::-1]]]
        paths, starts = run(self._weights, heard.inputs, outwards)
        owner = np.repeat(np.arange(len(anchors)), [len(words) for _, _, words in anchors])
        offset = np.array([at - anchor for _, anchor, words in anchors for at in words])
        path = paths[starts[2 * owner + (offset < 0)] + np.maximum(abs(offset) - 1, 0)]
        word = heard.context([(index, at) for index, _, words in anchors for at in words])
        origin = heard.context([(index, anchor) for index, anchor, _ in anchors])
        states = np.empty((len(owner), SHAPES["slots"][1]), np.float32)
        states[:, :_CONTEXT] = word
        right, left, with_word, with_origin = np.split(states[:, _CONTEXT:], 4, axis=1)
        np.multiply(path, (offset > 0)[:, None], out=right)
        np.multiply(path, (offset < 0)[:, None], out=left)
        # A readout only adds, so it also gets the path's products with the word and with the anchor.
        # Half of them change sign with the side, and so can tell left from right.
        path[:, ::2] *= np.sign(offset).astype(np.float32)[:, None]
        np.multiply(path, word.take(self._word_units, 1), out=with_word)
        np.multiply(path, origin.take(self._origin_units, 1)[owner], out=with_origin)
        return states

    def fit(self, samples: Sequence[Sample], slots: Sequence[int], penalty: float, rounds: int) -> None:
        """Move the readouts towards the samples, from where they are."""
        heard = self.hear([sample.tokens for sample in samples])
        for name, (states, choices) in {
            "kinds": self._kind_choices(heard, samples),
            "anchors": self._anchor_choices(heard, samples),
            "slots": self._slot_choices(heard, samples, slots),
        }.items():
            # Kinds are asked for only around untaught words, far from the examples, so are held back more.
            firmness = 10 * penalty if name == "kinds" else penalty
            self.readouts[name] = fit(self.readouts[name], states, choices, firmness, rounds)

    def _kind_choices(self, heard: Heard, samples: Sequence[Sample]) -> tuple[np.ndarray, Choices]:
        choices = Choices()
        places: list[tuple[int, int]] = []
        for index, sample in enumerate(samples):
            for position, token in enumerate(sample.tokens):
                first = len(places) * len(GUESSES)
                choices.add(range(first, first + len(GUESSES)), guess_of(token), sample.weight)
                places.append((index, position))
        return heard.around(places), choices

    def _anchor_choices(self, heard: Heard, samples: Sequence[Sample]) -> tuple[np.ndarray, Choices]:
        choices = Choices()
        places: list[tuple[int, int]] = []
        for index, sample in enumerate(samples):
            anchors = {action.anchor for action in sample.actions}
            for position in candidates(sample.tokens):
                choices.add((ZERO, len(places)), position in anchors, sample.weight)
                places.append((index, position))
        return heard.context(places), choices

    def _slot_choices(
        self, heard: Heard, samples: Sequence[Sample], slots: Sequence[int]
    ) -> tuple[np.ndarray, Choices]:
        choices, anchors, row = Choices(), [], 0
        outputs = 2 * SLOTS
        for index, (tokens, actions, weight) in enumerate(samples):
            words = candidates(tokens)
            for action in actions:
                anchors.append((index, action.anchor, words))
                rows = {at: (row + number) * outputs for number, at in enumerate(words)}
                row += len(words)
                for slot in slots:
                    options = [place + slot for place in rows.values()]
                    options.append(rows[action.anchor] + EMPTY + slot)
                    taken = words.index(action.places[slot]) if slot in action.places else len(words)
                    choices.add(options, taken, weight)
        return self.slot_states(heard, anchors), choices

    def _drive(self, token: Token) -> np.ndarray:
        if token not in self._drives:
            parts = [(f"kind {token.kind}", 0.3 if token.kind == GLUE else 0.7)]
            parts += [(f"slot {slot}", 0.3 / len(token.slots) ** 0.5) for slot in token.slots]
            parts += [(f"word {token.name}", token.strength)] if token.strength else []
            self._drives[token] = np.sum(
                [code(self.seed, name, _WIDTH + _OWN) * share for name, share in parts], 0
            )
        return self._drives[token]
