"""Comprehension as a whole: the lexicon and the network, taught together and read together."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from linkbot.grammar.alignment import Action
from linkbot.grammar.comprehension import Comprehension, Sample
from linkbot.grammar.decoding import Reading, Word, decode
from linkbot.grammar.lexicon import Lexicon
from linkbot.grammar.ordering import Ordering
from linkbot.grammar.untaught import Guesser
from linkbot.values.example import Example
from linkbot.values.words import Words

Aligned = tuple[Example, Sequence[Action]]

_PENALTY = 1.0
# Rows of states in memory at once. A larger corpus is learned part by part.
_ROWS = 40_000


@dataclass
class Reader:
    lexicon: Lexicon
    network: Comprehension
    ordering: Ordering = field(default_factory=Ordering)

    @cached_property
    def slots(self) -> list[int]:
        return sorted({slot for counts in self.lexicon.slots.values() for slot in counts})

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(self.lexicon, self.network)

    def read(self, words: Words) -> Reading | None:
        """Untaught words are passed over as glue, or taken for a new verb or argument, as fits best."""
        best = None
        for prior, guesses in self.guesser.hypotheses(words):
            if best is not None and prior <= best.score:
                break
            kept = [at for at, word in enumerate(words) if word in self.lexicon.seen or at in guesses]
            heard = [guesses.get(at) or Word(words[at], self.lexicon.token(words[at])) for at in kept]
            reading = decode(self.network, self.ordering, self.lexicon, self.slots, heard)
            if reading and (best is None or reading.score + prior > best.score):
                activity = [
                    {slot: {kept[at]: p for at, p in chances.items()} for slot, chances in action.items()}
                    for action in reading.activity
                ]
                actions = [_moved(action, kept) for action in reading.actions]
                best = Reading(actions, reading.score + prior, reading.share, activity)
        return best

    def train(self, aligned: Sequence[Aligned]) -> None:
        self.ordering.train((example.words, actions) for example, actions in aligned)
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
            penalty, rounds = (_PENALTY * (3 + part), 6) if part else (_PENALTY, 30 + min(rows // 300, 60))
            self.network.fit(samples[part::parts], self.slots, penalty, rounds)

    def rehearse(self, lesson: Aligned, others: Sequence[Aligned]) -> None:
        """Learn one more example, beside a few known ones that hold the readouts in place."""
        self.forget_counts()
        samples = [
            Sample(tuple(map(self.lexicon.token, example.words)), actions)
            for example, actions in (lesson, *others)
        ]
        self.network.fit(samples, self.slots, 30 * _PENALTY, 6)
        self.ordering.refine((example.words, actions) for example, actions in (lesson, *others))

    def forget_counts(self) -> None:
        for name in ("slots", "guesser"):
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


def _moved(action: Action, places: Sequence[int] | dict[int, int]) -> Action:
    return replace(
        action, anchor=places[action.anchor], places={slot: places[at] for slot, at in action.places.items()}
    )
