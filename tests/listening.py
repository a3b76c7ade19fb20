"""Speaking to a Listener in tests."""

import functools

import numpy as np

from linkbot.speech.audio import RATE, to_samples
from linkbot.speech.listener import Listener, Stop, Utterance
from linkbot.speech.voice import synthesise


@functools.cache
def speech(text, voice=""):
    samples = synthesise(text, voice)
    loud = np.flatnonzero(np.abs(samples) > 200)
    return samples[loud[0] : loud[-1]]


def quiet(seconds):
    return np.zeros(int(seconds * RATE), np.int16)


class Room:
    """A Listener on a machine that is infinitely fast, with the audio's own clock and a faint hiss."""

    def __init__(self, recogniser, block=0.1, hiss=20, **options):
        self.listener = Listener(recogniser, **{"stopwatch": lambda: 0.0, **options})
        self.now, self.events = 0.0, []
        self._block, self._hiss, self._rng = int(block * RATE), hiss, np.random.default_rng(0)

    def play(self, *parts):
        """Each part is a text, a pause in seconds, or samples."""
        waves = [speech(p) if isinstance(p, str) else quiet(p) if np.isscalar(p) else p for p in parts]
        wave = np.concatenate(waves)
        samples = to_samples(wave + self._rng.normal(0, self._hiss, len(wave)))
        for start in range(0, len(samples), self._block):
            block = samples[start : start + self._block]
            self.now += len(block) / RATE
            self.events += self.listener.feed(block, self.now)
        return self

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def texts(self):
        return [event.text for event in self.of(Utterance) if event.text]

    @property
    def stops(self):
        return self.of(Stop)
