"""Comprehension as a whole: the lexicon and the network, taught together and read together."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linkbot.grammar.alignment import Action
from linkbot.grammar.comprehension import GUESSES, Comprehension, Sample, guess_of
from linkbot.grammar.decoding import Reading, Word, decode
from linkbot.grammar.lexicon import GLUE, Lexicon, Token, typical_token
from linkbot.grammar.linking import ALIKE, likeness
from linkbot.grammar.readout import log_softmax
from linkbot.values.example import Example
from linkbot.values.words import Words

Aligned = tuple[Example, Sequence[Action]]

_PENALTY = 1.0
_ROUNDS = 60
# Rows of states in memory at once. A larger corpus is learned part by part.
_ROWS = 40_000
_MOST_GUESSES = 6


@dataclass
class Reader:
    lexicon: Lexicon
    network: Comprehension

    @cached_property
    def slots(self) -> list[int]:
        return sorted({slot for counts in self.lexicon.slots.values() for slot in counts})

    def read(self, words: Words) -> Reading | None:
        """Untaught words are passed over as glue, or taken for a new verb or argument, as fits best."""
        best = None
        for prior, guesses in self._hypotheses(words):
            if best is not None and prior <= best.score:
                break
            kept = [at for at, word in enumerate(words) if word in self.lexicon.seen or at in guesses]
            heard = [guesses.get(at) or Word(words[at], self.lexicon.token(words[at])) for at in kept]
            reading = decode(self.network, self.lexicon, self.slots, heard)
            if reading and (best is None or reading.score + prior > best.score):
                activity = [
                    {slot: {kept[at]: p for at, p in chances.items()} for slot, chances in action.items()}
                    for action in reading.activity
                ]
                actions = [_moved(action, kept) for action in reading.actions]
                best = Reading(actions, reading.score + prior, reading.share, activity)
        return best

    def kinds(self, words: Words) -> np.ndarray:
        """For each word, the log-probability of each of GUESSES, from its surroundings alone."""
        tokens = [self.lexicon.token(word) if word in self.lexicon.seen else Token(GLUE) for word in words]
        around = self.network.hear([tokens]).around([(0, at) for at in range(len(words))])
        return log_softmax(around @ self.network.readouts["kinds"].T)

    def train(self, aligned: Sequence[Aligned]) -> None:
        chance = random.Random(self.network.seed)
        distinct: dict[object, Sample] = {}
        counts: Counter[object] = Counter()
        tokens = {word: self.lexicon.token(word) for word in self.lexicon.seen}
        for example, actions in aligned:
            sample = Sample(tuple(tokens[word] for word in example.words), actions)
            key = (sample.tokens, *(tuple(action.places.items()) for action in actions))
            distinct[key] = sample
            counts[key] += 1
        samples = [sample._replace(weight=counts[key] ** 0.5) for key, sample in distinct.items()]
        copies = min(2, 1500 // max(len(samples), 1))
        samples += [self._worn(sample, chance) for sample in samples * copies]
        chance.shuffle(samples)
        rows = sum(len(s.actions) * sum(bool(token.slots) for token in s.tokens) for s in samples)
        parts = math.ceil(rows / _ROWS)
        for part in range(parts):
            # Later parts only refine, and must not undo the earlier ones.
            penalty, rounds = (_PENALTY, _ROUNDS) if part == 0 else (_PENALTY * (3 + part), _ROUNDS // 5)
            self.network.fit(samples[part::parts], self.slots, penalty, rounds)

    def rehearse(self, lesson: Aligned, others: Sequence[Aligned]) -> None:
        """Learn one more example, beside a few known ones that hold the readouts in place."""
        self.forget_counts()
        samples = [
            Sample(tuple(map(self.lexicon.token, example.words)), actions)
            for example, actions in (lesson, *others)
        ]
        self.network.fit(samples, self.slots, 10 * _PENALTY, 8)

    def forget_counts(self) -> None:
        for name in ("slots", "_novelty"):
            self.__dict__.pop(name, None)

    def _worn(self, sample: Sample, chance: random.Random) -> Sample:
        """The sample as a stranger might say it: without some glue, the rare words above all."""
        kept = [
            at
            for at, token in enumerate(sample.tokens)
            if token.slots or chance.random() > 0.05 + 1 / (1 + self.lexicon.seen[token.name])
        ]
        tokens = tuple(sample.tokens[at] for at in kept)
        places = {old: new for new, old in enumerate(kept)}
        return Sample(tokens, [_moved(action, places) for action in sample.actions], sample.weight * 0.5)

    @cached_property
    def _novelty(self) -> np.ndarray:
        """How much likelier each kind is among new words than among all, judged by the words seen once."""
        rare, every = np.array([1.0, 0.3, 0.1, 0.1]), np.ones(len(GUESSES))
        for word, count in self.lexicon.seen.items():
            guess = guess_of(self.lexicon.token(word))
            rare[guess] += count == 1
            every[guess] += count
        return np.log(rare / every)

    def _hypotheses(self, words: Words) -> Iterator[tuple[float, dict[int, Word]]]:
        """Ways to take the untaught words, likeliest first, each with its log-probability."""
        unknown = [at for at, word in enumerate(words) if word not in self.lexicon.seen]
        beam: list[tuple[float, dict[int, Word]]] = [(0.0, {})]
        kinds = 0.7 * self.kinds(words) + self._novelty if unknown else np.empty(0)
        for at in unknown:
            relative = self._relative(words[at])
            symbol = words[at]
            if relative:
                kinds[at, guess_of(self.lexicon.token(relative))] += 3
                if self._drops_endings:
                    symbol = self.lexicon.sense(relative)[0]
            options = [
                (chance, {at: Word(words[at], self._typical(slots), symbol)} if slots else {})
                for chance, slots in zip(log_softmax(kinds[at]).tolist(), GUESSES, strict=True)
            ]
            grown = [(score + chance, taken | guess) for score, taken in beam for chance, guess in options]
            beam = sorted(grown, key=lambda entry: -entry[0])[:_MOST_GUESSES]
        return iter(beam)

    def _typical(self, slots: tuple[int, ...]) -> Token:
        """The token of most symbols that fill this slot."""
        usual = Counter(map(self.lexicon.usual_slots, self.lexicon.slots))
        return typical_token(max((s for s in usual if slots[0] in s), key=usual.__getitem__, default=slots))

    def _relative(self, word: str) -> str | None:
        """The meaningful word that this one looks like a form of."""
        near = (known for known in self.lexicon.senses if known[:3] in word or word[:3] in known)
        alike, relative = max(((likeness(word, known), known) for known in near), default=(0.0, ""))
        return relative if alike >= ALIKE else None

    @cached_property
    def _drops_endings(self) -> bool:
        """Whether this corpus writes `touch` or `touching` for "touching"."""
        own = [word for word in self.lexicon.senses if self.lexicon.sense(word)[0] == word]
        ordered = sorted(own)
        kept = sum(
            a[:3] == b[:3] and likeness(a, b) >= ALIKE for a, b in zip(ordered, ordered[1:], strict=False)
        )
        return len(self.lexicon.senses) - len(own) > kept


def _moved(action: Action, places: Sequence[int] | dict[int, int]) -> Action:
    return replace(
        action, anchor=places[action.anchor], places={slot: places[at] for slot, at in action.places.items()}
    )
