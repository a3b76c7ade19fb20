"""Vosk as a recogniser: it decodes while the speech arrives, and gives partial results."""

import json
from collections.abc import Sequence
from pathlib import Path

import vosk

from linkbot.speech.audio import RATE, Samples
from linkbot.speech.hearing import Glance, Heard
from linkbot.speech.vocabulary import Vocabulary, differences, resembles
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import cache_folder
from linkbot.values.words import Words, split_words

DEFAULT = "vosk-model-small-en-us-0.15"
UNKNOWN = "[unk]"
LEAST_CONFIDENCE = 0.6


class Vosk:
    def __init__(self, sentences: Sequence[Words], model: str, answers: Sequence[str]) -> None:
        self._folder = _find(model or DEFAULT)
        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(self._folder))
        except Exception as error:  # Vosk raises nothing more precise
            raise LinkbotError(f"{self._folder} is not a Vosk model; unpack one there again.") from error
        # The answers are English, and the model need not be.
        self._answers = [word for word in answers if self._knows(word)]
        self.set_sentences(sentences)

    def set_sentences(self, sentences: Sequence[Words]) -> None:
        vocabulary = Vocabulary(sentences, self._answers)
        self._require(vocabulary.words)
        self.vocabulary = vocabulary

    def begin(self, open_vocabulary: bool = False, stop_words: Sequence[str] = ()) -> "VoskStream":
        self._require(frozenset(stop_words))
        vocabulary = self.vocabulary
        phrases = [*map(" ".join, vocabulary.sentences), *stop_words, *filter(self._knows, [UNKNOWN])]
        free = _Decoder(vosk.KaldiRecognizer(self._model, RATE))
        if open_vocabulary:
            return VoskStream(free, free, None, stop_words)
        biased = _Decoder(vosk.KaldiRecognizer(self._model, RATE, json.dumps(phrases, ensure_ascii=False)))
        return VoskStream(biased, free, vocabulary, stop_words)

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)

    def _require(self, words: frozenset[str]) -> None:
        if missing := sorted(word for word in words if not self._knows(word)):
            raise LinkbotError(
                f"The Vosk model in {self._folder} cannot hear {', '.join(map(repr, missing))}; "
                "use other words, a larger model, or Whisper."
            )


class _Decoder:
    """Gathers the words of a Vosk recogniser across the utterances into which it splits the audio."""

    def __init__(self, recogniser: vosk.KaldiRecognizer) -> None:
        self._recogniser = recogniser
        recogniser.SetWords(True)
        self.words: Words = ()
        self.confidence = 1.0

    def add(self, samples: Samples) -> None:
        if self._recogniser.AcceptWaveform(samples.tobytes()):
            self._take(self._recogniser.Result())

    def so_far(self) -> Words:
        return (*self.words, *json.loads(self._recogniser.PartialResult()).get("partial", "").split())

    def settle(self) -> None:
        self._take(self._recogniser.FinalResult())

    def _take(self, result: str) -> None:
        for entry in json.loads(result).get("result", ()):
            self.words += (entry["word"],)
            self.confidence = min(self.confidence, entry["conf"])


class VoskStream:
    """A phrase list forces other speech onto its words, so a second decoder without one checks it."""

    def __init__(
        self, biased: _Decoder, free: _Decoder, vocabulary: Vocabulary | None, stop_words: Sequence[str]
    ) -> None:
        self._biased, self._free, self._vocabulary, self._stop_words = biased, free, vocabulary, stop_words
        self._stops_reported = 0

    def add(self, samples: Samples) -> None:
        for decoder in {self._biased, self._free}:
            decoder.add(samples)

    def glance(self) -> Glance:
        words = self._biased.so_far()
        stops = [word for word in words if word in self._stop_words]
        fresh = stops[self._stops_reported :]
        self._stops_reported += len(fresh)
        return Glance(_known(words), fresh[0] if fresh else "")

    def conclude(self) -> Heard:
        for decoder in {self._biased, self._free}:
            decoder.settle()
        words, free, confidence = self._biased.words, _known(self._free.words), self._biased.confidence
        if self._vocabulary is None:
            return Heard(free, free, confidence if free else 0.0)
        believed = (
            self._vocabulary.words.issuperset(words)
            and confidence >= LEAST_CONFIDENCE
            and all(resembles(*change) for change in differences(words, free))
        )
        return Heard(words, free, confidence) if words and believed else Heard((), free)


def _known(words: Words) -> Words:
    return split_words(" ".join(word for word in words if word != UNKNOWN))


def _find(model: str) -> Path:
    """Vosk's own search by name goes to the network, and exits on a name that it does not know."""
    for folder in (Path(model).expanduser(), cache_folder() / model, Path.home() / ".cache" / "vosk" / model):
        if folder.is_dir():
            return folder
    raise LinkbotError(
        f"There is no Vosk model '{model}'; download one from https://alphacephei.com/vosk/models "
        f"and unpack it in {cache_folder()}, or give its folder."
    )
