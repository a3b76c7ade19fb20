"""Speaks the simulated user's sentences: synthesised, under noise, and through the stack's own ear."""

import queue
from dataclasses import replace
from random import Random
from typing import Any

import msgspec
import numpy as np

from linkbot.evaluation.simulation import Simulation
from linkbot.speech.audio import RATE
from linkbot.speech.noise import in_noise, trimmed
from linkbot.speech.voice import synthesise
from linkbot.stack import parts
from linkbot.values.event import Event

VOICES = ("en-us", "en-gb", "en-us+f3", "en-gb-x-rp+m3", "en-gb+f2")  # of espeak-ng

_BLOCK = 0.1  # seconds
_LEAD_IN = 0.8  # seconds of noise before the first word
_HEARING = 0.7  # seconds after the last word by which a stop should have been heard


class Speaker:
    """The ear works in a thread of its own, so the clock stands still until it has dealt with each block."""

    def __init__(self, simulation: Simulation, decibels: float, seed: int) -> None:
        self._lockstep, self._decibels = simulation.lockstep, decibels
        self._voices, self._noise = Random(f"voices {seed}"), np.random.default_rng(seed)
        self._heard: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        # As in a replay, the ear opens no microphone, and the computer's speed changes nothing.
        options = msgspec.structs.replace(simulation.setup.options, replay="trial")
        self._ear = parts.speech_in(replace(simulation.setup, options=options, send=self._pass_on))
        self._lockstep.add(self._ear)
        self._catch_up()

    def __call__(self, sentence: str) -> float:
        lockstep, speech = self._lockstep, trimmed(synthesise(sentence, self._voices.choice(VOICES)))
        samples = in_noise(speech, self._noise, self._decibels, _LEAD_IN)
        ended = lockstep.now + _LEAD_IN + len(speech) / RATE
        for start in range(0, len(samples), size := round(_BLOCK * RATE)):
            lockstep.run(_BLOCK)
            self._ear.receive("audio", samples[start : start + size], lockstep.now)
            if self._catch_up() and lockstep.now > ended:
                break
        return ended + _HEARING

    def _pass_on(self, topic: str, value: object) -> None:
        self._heard.put((topic, value))

    def _catch_up(self) -> bool:
        """Deliver what the ear has heard. True if that was a sentence."""
        lockstep, sentence = self._lockstep, False
        self._ear.receive("listening", Event(lockstep.now, "echo"), lockstep.now)
        while True:
            try:
                topic, value = self._heard.get(timeout=0.5)
            except queue.Empty:
                self._ear.tick(lockstep.now)  # raises, if the recogniser has failed
                continue
            if topic == "utterance" and value.kind == "mark":
                lockstep.run(0)
                return sentence
            sentence |= topic == "utterance"
            lockstep.send(topic, value)
