"""One beam search that finds both the best sentence of taught words and the best of any words."""

import functools
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from linkbot.speech.vocabulary import EDGE, Vocabulary
from linkbot.speech.whisper.decoder import Decoder, Path, Tokens
from linkbot.speech.whisper.kernels import Floats
from linkbot.values.words import Words

TAUGHT_BEAM = 4
FREE_BEAM = 2
PROMISING_BEAM = 5  # paths that are kept as alternatives, for being like the taught sentences
USUALNESS = 0.35  # its weight in a path's promise
# Costs are in nats, on the scale of the network's log-probabilities.
UNTAUGHT_PAIR = 1.5
BEAM_WIDTH = 6.0  # how far a path may trail the best of its kind
PROMISING_WIDTH = 5.0
HOPELESS = 10.0  # how far a taught path may trail the best free one


class Search:
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        self._tokens, self.vocabulary = tokens, vocabulary
        self._may_follow = functools.lru_cache(10_000)(vocabulary.may_follow)
        self._usualness = functools.lru_cache(10_000)(vocabulary.usualness)
        # Each node maps a token to the next node, and None to the word that is whole there.
        self._spellings: dict = {}
        for word in vocabulary.words:
            for spelling in vocabulary.spellings(word):
                node = self._spellings
                for token in tokens.encode(" " + spelling):
                    node = node.setdefault(token, {})
                node[None] = word
        self._openers = np.array([*self._spellings, *tokens.marks, tokens.end])

    def run(self, decoder: Decoder, most_tokens: int) -> list[Path]:
        """The finished paths, likeliest first."""
        live, rows = [Path()], decoder.first
        finished: dict[Words, Path] = {}
        for _ in range(most_tokens):
            grown: dict[tuple, Path] = {}
            for path, row in zip(live, rows, strict=True):
                for token in self._candidates(path, row):
                    child = self._extend(path, token, float(row[token]))
                    if child.ended:
                        _merge(finished, child.words, child)
                    else:
                        _merge(grown, (child.words, child.taught, token in self._tokens.marks), child)
            live = _survivors(list(grown.values()), list(finished.values()))
            if not live:
                break
            rows = decoder.step(live)
        # A path that is cut off still competes, so that an early ending cannot win by default.
        for path in live:
            path.taught = False
        return sorted([*finished.values(), *live], key=lambda path: -path.score)

    def spot(
        self, decoder: Decoder, words: Sequence[str], most_tokens: int, floor: float
    ) -> tuple[str, float]:
        """Which of `words` is likeliest anywhere along the greedy transcript, and its log-probability."""
        spellings = {
            word: [self._tokens.encode(" " + each) for each in self.vocabulary.spellings(word)]
            for word in words
        }
        best = ("", -np.inf)
        path, row = Path(), decoder.first[0]
        for _ in range(most_tokens):
            for word, forms in spellings.items():
                score = float(
                    np.logaddexp.reduce([decoder.score(path, row, form, floor - 1) for form in forms])
                )
                best = max(best, (word, score), key=lambda pair: pair[1])
            token = int(row.argmax())
            if best[1] >= floor or token == self._tokens.end:
                break
            path.tokens += (token,)
            row = decoder.step([path])[0]
        return best

    def _candidates(self, path: Path, row: Floats) -> Iterator[int]:
        likely = np.flatnonzero(row > row.max() - 4)
        choices = _best(likely, row, FREE_BEAM + 2)
        choices |= {token for token in path.spelling or () if token is not None}
        if path.spelling is None or None in path.spelling:
            choices |= _best(self._openers, row, 2 * TAUGHT_BEAM + 2 if path.taught else TAUGHT_BEAM)
        # Whisper falls silent on speech that it doubts; that must not outbid the words it heard.
        return (token for token in sorted(choices) if path.words or token not in self._wordless)

    @property
    def _wordless(self) -> list[int]:
        return [*self._tokens.marks, self._tokens.end]

    def _extend(self, path: Path, token: int, log_probability: float) -> Path:
        ended = token == self._tokens.end
        tokens = path.tokens if ended else (*path.tokens, token)
        words = self.vocabulary.read(self._tokens.decode(tokens))
        spelling = (path.spelling or {}).get(token) or self._spellings.get(token)
        whole = words[:-1] if spelling is not None and None not in spelling else words
        taught = bool(words) and self.vocabulary.words.issuperset(whole)
        chain = (EDGE, *whole, EDGE) if ended else (EDGE, *whole)
        strange = sum(not self._may_follow(*pair) for pair in pairwise(chain))
        if len(words) == 1:  # any word may be said alone
            strange = 0
        score = path.score + log_probability
        promise = score + USUALNESS * self._usualness(whole, ended)
        return Path(
            tokens, words, score, UNTAUGHT_PAIR * strange, taught, spelling, path.slots, ended, promise
        )


def _best(tokens: np.ndarray, row: Floats, count: int) -> set[int]:
    return set(tokens[np.argsort(-row[tokens])[:count]].tolist())


def _merge(paths: dict, key: tuple, path: Path) -> None:
    rival = paths.setdefault(key, path)
    if rival is not path:
        total = float(np.logaddexp(rival.score, path.score))
        paths[key] = path if path.score > rival.score else rival
        paths[key].promise += total - paths[key].score
        paths[key].score = total


def _survivors(grown: list[Path], finished: list[Path]) -> list[Path]:
    """Scores only fall, so a path that trails a finished one by much has nothing to add."""
    everything = grown + finished
    best = max(path.score for path in everything)
    best_taught = max((path.rank for path in everything if path.taught), default=-np.inf)
    best_finished = max((path.score for path in finished), default=-np.inf)
    floor = max(best_taught - BEAM_WIDTH, best - HOPELESS)
    done = max((path.rank for path in finished if path.taught), default=-np.inf)
    taught = [path for path in grown if path.taught and path.rank > max(floor, done - 4)]
    free = [path for path in grown if not path.taught and path.score > max(best - 3, best_finished)]
    taught.sort(key=lambda path: -path.rank)
    free.sort(key=lambda path: -path.score)
    kept = taught[:TAUGHT_BEAM] + free[:FREE_BEAM]
    least = max(path.promise for path in everything) - PROMISING_WIDTH
    promising = sorted((path for path in grown if path.promise > least), key=lambda path: -path.promise)
    return kept + [path for path in promising[:PROMISING_BEAM] if all(path is not other for other in kept)]
