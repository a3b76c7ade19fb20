"""What the taught sentences tell a recogniser: their words, which follow which, and where they end."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from linkbot.values.ngrams import USUAL_COST, Ngrams, Observation
from linkbot.values.words import Words, split_words

EDGE = ""  # stands before the first word of a sentence and after the last
PAIR_WORTH = 0.7  # of a word's, in choosing examples

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS.split())}


class Vocabulary:
    """`answers` are words that are complete when said alone."""

    def __init__(self, sentences: Iterable[Sequence[str]], answers: Sequence[str] = ()) -> None:
        self._answers = frozenset(answers)
        self.sentences = sorted({tuple(each) for each in sentences if each} | {(word,) for word in answers})
        self.words = frozenset(word for sentence in self.sentences for word in sentence)
        # A word that stands alone says nothing about word order.
        self._longer = {sentence for sentence in self.sentences if len(sentence) > 1}
        self._pairs = {pair for each in self._longer for pair in pairwise((EDGE, *each, EDGE))}
        self._openings = {each[:length] for each in self._longer for length in range(1, len(each))}
        self._trigrams = Ngrams(seen for each in self.sentences for seen in _trigrams(each, ended=True))
        slots = defaultdict(set)
        for each in self._longer:
            for before, word, after in zip((EDGE, *each), each, (*each[1:], EDGE), strict=False):
                slots[before, after].add(word)
        self._alike: dict[str, set[str]] = defaultdict(set)  # words seen between the same neighbours
        for group in slots.values():
            for word in group:
                self._alike[word] |= group

    def read(self, transcript: str) -> Words:
        """Its words, with small numbers spelt out unless they were taught as digits."""
        return tuple(
            word if word in self.words else _SPELT.get(word, word) for word in split_words(transcript)
        )

    def spellings(self, word: str) -> list[str]:
        """The ways in which a transcript may write a taught word."""
        digits = [number for number, spelt in _SPELT.items() if spelt == word]
        return list(dict.fromkeys([word, word.capitalize(), word.upper(), *digits]))

    def may_follow(self, first: str, second: str) -> bool:
        """Whether this pair was taught, or one like it: "red slowly" is like "blue slowly"."""
        return any((word, second) in self._pairs for word in self._alike.get(first, ())) or any(
            (first, word) in self._pairs for word in self._alike.get(second, ())
        )

    def usualness(self, words: Words, ended: bool) -> float:
        """Its log-probability as a run of words like the taught ones; 0 for an ordinary one of any length."""
        return self._trigrams.log_probability(_trigrams(words, ended)) + USUAL_COST * len(words)

    def is_unfinished(self, words: Words) -> bool:
        """Whether a speaker who has said this much is likely to go on."""
        can_end = (words[-1], EDGE) in self._pairs
        if len(words) == 1:  # often the answer to a question
            return words in self._openings and not (can_end or words[0] in self._answers)
        return words not in self._longer and (words in self._openings or not can_end)

    def examples(self, most_words: int) -> list[Words]:
        """A few sentences that show many words and common word pairs, the most telling first."""
        shows = {each: (*set(each), *set(pairwise((EDGE, *each)))) for each in self.sentences}
        counts = Counter(part for parts in shows.values() for part in parts)
        worth = {
            part: math.log1p(count) if part in self.words else PAIR_WORTH * math.log(count)
            for part, count in counts.items()
        }

        def gain(sentence: Words) -> float:
            return round(sum(map(worth.__getitem__, shows[sentence])) / (len(sentence) + 2), 6)

        chosen: list[Words] = []
        for group in (sorted(self._longer), [each for each in self.sentences if len(each) == 1]):
            while group := [each for each in group if len(each) < most_words]:
                if not gain(best := max(group, key=gain)):
                    break
                chosen.append(best)
                most_words -= len(best) + 1
                worth.update(dict.fromkeys(shows[best], 0.0))
        return chosen


def _trigrams(words: Words, ended: bool) -> Iterator[Observation]:
    chain = (EDGE, EDGE, *words, *[EDGE] * ended)
    for at in range(2, len(chain)):
        yield chain[at], ((), chain[at - 1 : at], chain[at - 2 : at])


def likeness(first: Words, second: Words) -> float:
    """From 0 to 1, going by their letters."""
    return SequenceMatcher(None, "".join(first), "".join(second)).ratio()


def resembles(first: Words, second: Words) -> bool:
    """Whether one could be a mishearing of the other."""
    return likeness(first, second) >= 0.5


def differences(first: Words, second: Words) -> list[tuple[Words, Words]]:
    """Each stretch in which two sentences differ, as each has it."""
    changes = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    return [(first[a:b], second[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
