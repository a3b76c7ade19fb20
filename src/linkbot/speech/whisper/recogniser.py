"""Whisper as a recogniser: a search that expects the taught sentences, and a watch for stop words."""

import math
from collections.abc import Sequence

import numpy as np
from threadpoolctl import ThreadpoolController

from linkbot.speech.audio import RATE, Samples
from linkbot.speech.hearing import LONGEST_SPEECH, Glance, Heard
from linkbot.speech.vocabulary import Vocabulary
from linkbot.speech.whisper import store
from linkbot.speech.whisper.decoder import Decoder, Path, Tokens
from linkbot.speech.whisper.judge import clear_winner, holds_without_prompt
from linkbot.speech.whisper.network import Memory, Network
from linkbot.speech.whisper.prompt import MOST_TOKENS, prompt_text
from linkbot.speech.whisper.search import Search
from linkbot.values.transcripts import MOST_ALTERNATIVES, Alternatives
from linkbot.values.words import Words

NOISE = 0.7  # above this Decoder.noise, a recording is not searched
STOP = -2.3  # the log-probability from which a stop word counts as said
TOKENS_A_SECOND = 7
GLANCE_BACK = 0.45  # seconds before the new audio: room for a stop word, and little to drown it


class Whisper:
    def __init__(self, sentences: Sequence[Words], model: str, answers: Sequence[str]) -> None:
        weights, tokenizer = store.load(store.fetch(model))
        self._network, self._tokens = Network(weights), Tokens(tokenizer)
        self._answers = answers
        self._threads = ThreadpoolController()
        with self._threads.limit(limits=1):
            self._silence = self._network.encode(np.zeros(RATE, np.int16))
        self.set_sentences(sentences)
        self.spot(np.zeros(RATE // 10, np.int16), ())  # compiles the kernels before anybody speaks

    @property
    def vocabulary(self) -> Vocabulary:
        return self._bias[0].vocabulary

    def set_sentences(self, sentences: Sequence[Words]) -> None:
        vocabulary = Vocabulary(sentences, self._answers)
        prompt: Memory = []
        if text := self._tokens.encode(prompt_text(vocabulary))[-MOST_TOKENS:]:
            # Read once, against silence, and not again for each recording.
            with self._threads.limit(limits=1):
                _, prompt = self._network.decode_line(self._silence, [], [self._tokens.previous, *text])
        self._bias = Search(self._tokens, vocabulary), prompt

    def begin(self, open_vocabulary: bool = False, stop_words: Sequence[str] = ()) -> "WhisperStream":
        return WhisperStream(self, open_vocabulary, stop_words)

    def recognise(self, samples: Samples, open_vocabulary: bool) -> Heard:
        if not samples.any():
            return Heard()
        search, prompt = self._bias
        with self._threads.limit(limits=1):
            sound = self._network.encode(samples)
            plain = Decoder(self._network, self._tokens, sound, [])
            if plain.noise > NOISE:
                return Heard()
            paths = search.run(Decoder(self._network, self._tokens, sound, prompt), _most_tokens(samples))
            best = clear_winner(paths, strict=open_vocabulary)
            if best and holds_without_prompt(best, plain, self._tokens):
                return Heard(best.words, paths[0].words, _confidence(best), _alternatives(paths, best))
            if best or not paths or not paths[0].ended:  # the prompt misled it
                paths = search.run(plain, _most_tokens(samples))
        if not paths:
            return Heard()
        free = paths[0]
        if open_vocabulary:
            return Heard(free.words, free.words, _confidence(free))
        return Heard((), free.words, alternatives=_alternatives(paths, free))

    def spot(self, samples: Samples, words: Sequence[str]) -> str:
        """Follow the likeliest transcript, and ask at each step how likely one of `words` is to come next."""
        with self._threads.limit(limits=1):
            plain = Decoder(self._network, self._tokens, self._network.encode(samples), [])
            word, score = self._bias[0].spot(plain, words, _most_tokens(samples), STOP)
        return word if score >= STOP else ""


class WhisperStream:
    def __init__(self, whisper: Whisper, open_vocabulary: bool, stop_words: Sequence[str]) -> None:
        self._whisper, self._open_vocabulary, self._stop_words = whisper, open_vocabulary, stop_words
        self._samples = np.zeros(0, np.int16)
        # How far back from the end the last glance was, and the last stop word.
        self._since_glance = self._since_stop = 0

    def add(self, samples: Samples) -> None:
        self._samples = np.concatenate([self._samples, samples])[-int(LONGEST_SPEECH * RATE) :]
        self._since_glance += len(samples)
        self._since_stop += len(samples)

    def glance(self) -> Glance:
        length = min(self._since_glance + int(GLANCE_BACK * RATE), self._since_stop)
        self._since_glance = 0
        if not (self._stop_words and length):
            return Glance()
        word = self._whisper.spot(self._samples[-length:], self._stop_words)
        if word:
            self._since_stop = 0
        return Glance(stop_word=word)

    def conclude(self) -> Heard:
        return self._whisper.recognise(self._samples, self._open_vocabulary)


def _alternatives(paths: list[Path], best: Path) -> Alternatives:
    """The best, the few that sound likeliest, and the most promising of the rest."""
    ended = sorted((path for path in paths if path.ended), key=lambda path: path is not best)
    kept = [*ended[:3], *sorted(ended[3:], key=lambda path: -path.promise)][:MOST_ALTERNATIVES]
    return {path.words: path.score for path in sorted(kept, key=lambda path: -path.score)}


def _confidence(path: Path) -> float:
    """The mean probability of a word."""
    return math.exp(min(path.score, 0) / max(len(path.words), 1))


def _most_tokens(samples: Samples) -> int:
    return 4 + int(TOKENS_A_SECOND * len(samples) / RATE)
