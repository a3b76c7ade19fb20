"""The part that listens: audio from the microphone or the topic in, utterances and stops out."""

import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.speech.audio import RATE, Converter
from linkbot.speech.listener import Listener, Partial, Stop, Utterance
from linkbot.speech.microphone import Microphone
from linkbot.speech.recognisers import load_recogniser
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.part import Part, Send
from linkbot.values.transcripts import write_alternatives

_SOURCE_PAUSE = 0.6  # seconds without audio that end what was being said
_MICROPHONE_RETRY = 3.0
MAX_BACKLOG = 60 * RATE  # samples

Job = Callable[[Listener], Sequence[Partial | Stop | Utterance] | None]


@dataclass(frozen=True)
class EarSettings:
    recogniser: str
    model: str
    microphone: str | None  # None leaves it closed
    push_to_talk: bool
    stop_words: tuple[str, ...]
    rate: int
    channels: int
    essential: bool  # without a recogniser the run is pointless; otherwise the user can still type
    recorded: bool = False  # all that it takes in goes out again on `microphone`
    unhurried: bool = False  # in a replay the clock waits, so the computer's speed changes nothing


class Ear(Part):
    """Recognition has a thread of its own, so that each block is stamped when it arrives."""

    writes: tuple[str, ...] = ("utterance", "partial", "latch")

    def __init__(self, send: Send, clock: Callable[[], float], settings: EarSettings) -> None:
        super().__init__(send)
        self._clock, self._settings = clock, settings
        if settings.recorded:
            self.writes = (*self.writes, "microphone")
        self._converter = Converter(settings.rate, settings.channels)
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._queued = self._fed = 0  # samples; each is counted by one thread
        self._audio_at = self._topic_at = self._tried_microphone = -math.inf
        self._pending = self._ready = False
        self._microphone: Microphone | None = None
        self._microphone_fault = self._word_fault = ""
        self._failure: Exception | None = None
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def on_audio(self, samples: np.ndarray, now: float) -> None:
        self._topic_at = now
        self._take(self._converter.convert(samples), now)

    def on_vocabulary(self, sentences: str, now: float) -> None:
        self._put(
            lambda listener: self._set_sentences([tuple(line.split()) for line in sentences.splitlines()])
        )

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self._put(lambda listener: setattr(listener, "open_vocabulary", dialogue.kind == "listening"))

    def on_speaking(self, speaking: Event, now: float) -> None:
        self._put(lambda listener: listener.set_robot_speaking(speaking.kind == "on", now))

    def on_listening(self, request: Event, now: float) -> None:
        if request.kind == "mark":
            self._put(lambda listener: listener.flush(now))
            self._put(lambda listener: self.send("utterance", request))
        elif request.kind == "echo":  # a mark that leaves the sentence open
            self._put(lambda listener: self.tell("utterance", "mark", now, name=request["name"]))
        else:
            self._put(lambda listener: listener.set_talk(request.kind == "talk", now))

    def tick(self, now: float) -> None:
        if self._failure and (self._settings.essential or not isinstance(self._failure, LinkbotError)):
            raise self._failure
        if self._pending and now - self._audio_at > _SOURCE_PAUSE:
            self._pending = False
            self._put(lambda listener: listener.flush(now))
        silent = self._microphone is None or not self._microphone.alive
        if self._ready and silent and now - self._tried_microphone > _MICROPHONE_RETRY:
            self._open_microphone(now)

    def fault(self, now: float) -> str:
        return (
            "" if self._ready or self._failure else "The speech model is loading; its first use downloads it."
        )

    def notice(self, now: float) -> str:
        if self._failure:
            return f"{self._failure} Until then, type your sentences."
        if self._queued - self._fed > MAX_BACKLOG:
            return "Audio arrives faster than it can be recognised, so some is dropped."
        return self._word_fault or (
            "" if now - self._topic_at < _MICROPHONE_RETRY else self._microphone_fault
        )

    def close(self, now: float) -> None:
        if self._microphone:
            self._microphone.close()
        self._jobs.put(None)
        self._worker.join(timeout=1)

    def _open_microphone(self, now: float) -> None:
        if self._settings.microphone is None:
            return
        first_try, self._tried_microphone = self._tried_microphone == -math.inf, now
        if self._microphone:
            self._microphone.close()
        try:
            self._microphone = Microphone(self._from_microphone, self._settings.microphone)
            self._microphone.start()
            self._microphone_fault = ""
        except LinkbotError as error:
            if first_try and self._settings.microphone:
                raise  # the user asked for this one by name
            self._microphone, self._microphone_fault = None, str(error)

    def _from_microphone(self, samples: np.ndarray) -> None:
        # Two sources at once would be chopped together, so the topic wins while it is in use.
        if (now := self._clock()) - self._topic_at > 2 * _SOURCE_PAUSE:
            self._take(samples, now)

    def _take(self, samples: np.ndarray, now: float) -> None:
        if self._settings.recorded:
            self.send("microphone", samples)
        if not self._ready or self._queued - self._fed > MAX_BACKLOG:
            return

        def feed(listener: Listener) -> Sequence[Partial | Stop | Utterance]:
            self._fed += len(samples)
            return listener.feed(samples, now)

        self._queued += len(samples)
        self._audio_at, self._pending = now, True
        self._put(feed)

    def _put(self, job: Job) -> None:
        if not self._failure:
            self._jobs.put(job)

    def _set_sentences(self, sentences: list[tuple[str, ...]]) -> None:
        try:
            self._recogniser.set_sentences(sentences)
            self._ready, self._word_fault = True, ""
        except LinkbotError as error:
            if not self._ready:
                raise
            self._word_fault = str(error)  # a lesson's word; the others still work

    def _work(self) -> None:
        settings = self._settings
        try:
            self._recogniser = load_recogniser(
                settings.recogniser, [(word,) for word in settings.stop_words], settings.model
            )
            stopwatch = (lambda: 0.0) if settings.unhurried else time.perf_counter
            listener = Listener(self._recogniser, settings.push_to_talk, settings.stop_words, stopwatch)
            while job := self._jobs.get():
                for heard in job(listener) or ():
                    self._pass_on(heard)
        except Exception as error:  # `tick` raises it again, in the node's own thread
            self._failure = error

    def _pass_on(self, heard: Partial | Stop | Utterance) -> None:
        if isinstance(heard, Stop):
            self.tell("latch", "stop", self._clock(), reason="You told me to.", by="voice")
        elif isinstance(heard, Partial):
            self.send("partial", heard.text)
        elif heard.text or heard.free_text:
            fields = {"text": heard.text, "guess": heard.free_text}
            fields["alternatives"] = write_alternatives(heard.alternatives)
            self.send("utterance", Event(heard.ended, "speech", fields=fields))
