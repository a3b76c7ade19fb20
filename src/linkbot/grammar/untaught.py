"""Best guesses at words that were never taught: glue to pass over, or a new verb or argument.

Three things tell: the word's surroundings, its likeness to a taught word, and what this corpus's rare words
turned out to be. The robot never acts on such a guess, but it can offer it in its question.
"""

import itertools
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.grammar.alignment import times_of
from linkbot.grammar.comprehension import GUESSES, Comprehension, guess_of
from linkbot.grammar.decoding import Word
from linkbot.grammar.lexicon import GLUE, Lexicon, Token, typical_token
from linkbot.grammar.linking import ALIKE, likeness
from linkbot.grammar.readout import log_softmax
from linkbot.values.meaning import without_repeat_digit
from linkbot.values.words import Words

_BEAM = 6
_BLANK = Token(GLUE)

Guesses = dict[int, Word]  # by position; an untaught word that is not among them is glue


@dataclass
class Guesser:
    lexicon: Lexicon
    network: Comprehension

    def kinds(self, words: Words) -> np.ndarray:
        """For each word, the log-probability of each of GUESSES, from its surroundings alone."""
        tokens = [self.lexicon.token(word) if word in self.lexicon.seen else _BLANK for word in words]
        around = self.network.hear([tokens]).around([(0, at) for at in range(len(words))])
        return np.logaddexp(log_softmax(around @ self.network.readouts["kinds"].T), np.log(0.003))

    def hypotheses(self, words: Words) -> list[tuple[float, Guesses]]:
        """Ways to take the untaught words, the likeliest first, each with its log-probability."""
        unknown = [at for at, word in enumerate(words) if word not in self.lexicon.seen]
        beam: list[tuple[float, Guesses]] = [(0.0, {})]
        # The surroundings count half: they were learned from sentences in which every word was known.
        kinds = self.kinds(words)[unknown] * 0.5 if unknown else ()
        for at, kind in zip(unknown, kinds, strict=True):
            relative = self._relative(words[at])
            prior, symbol = self._prior(words[at], relative)
            options = [
                (chance, {at: Word(words[at], token, symbol, relative is None)} if token.slots else {})
                for chance, token in zip(log_softmax(prior + kind).tolist(), self._typical, strict=True)
            ]
            grown = [(score + chance, taken | guess) for score, taken in beam for chance, guess in options]
            beam = sorted(grown, key=lambda entry: -entry[0])[:_BEAM]
        return beam

    def _prior(self, word: str, relative: str | None) -> tuple[np.ndarray, str]:
        """The log-odds of each guess before the surroundings are heard, and the symbol that it would say."""
        prior = self._novelty.copy()
        if relative is None:
            return prior, word
        prior[guess_of(self.lexicon.token(relative))] += 4
        same = self._drops_endings or without_repeat_digit(word) == relative
        return prior, self.lexicon.sense(relative)[0] if same else word

    @cached_property
    def _novelty(self) -> np.ndarray:
        """How much likelier each kind is among new words than among all, judged by the words seen once."""
        rare, every = np.array([3, 0.3, 0.05, 0.2]), np.ones(len(GUESSES))
        for word, count in self.lexicon.seen.items():
            guess = guess_of(self.lexicon.token(word))
            rare[guess] += count == 1
            every[guess] += count
        return np.log(rare) - 0.5 * np.log(every)

    @cached_property
    def _typical(self) -> list[Token]:
        """For each of GUESSES, the token of most symbols that fill that slot."""
        usual = Counter(map(self.lexicon.usual_slots, self.lexicon.slots))
        return [_BLANK] + [
            typical_token(max((s for s in usual if slots[0] in s), key=usual.__getitem__, default=slots))
            for slots in GUESSES[1:]
        ]

    def _relative(self, word: str) -> str | None:
        """The meaningful word that this one looks like a form of."""
        alike, relative = max(
            ((likeness(word, known), known) for known in self.lexicon.senses), default=(0, "")
        )
        return relative if alike >= ALIKE else None

    @cached_property
    def _drops_endings(self) -> bool:
        """Whether this corpus would write `touch`, and not `touching`, for "touching"."""
        symbols = {word: self.lexicon.sense(word)[0] for word in self.lexicon.senses}
        own = sorted(word for word, symbol in symbols.items() if symbol == word)
        kept = sum(likeness(one, other) >= ALIKE for one, other in itertools.pairwise(own))
        return sum(symbol != word and not times_of(symbol) for word, symbol in symbols.items()) > kept
