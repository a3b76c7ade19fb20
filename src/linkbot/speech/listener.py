"""From a stream of audio to sentences and stops. Knows nothing of ROS, and takes time as an argument."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from linkbot.speech.activity import FRAME, ActivityDetector
from linkbot.speech.audio import RATE, Samples
from linkbot.speech.hearing import LONGEST_SPEECH, Heard, Recogniser, Stream
from linkbot.speech.vocabulary import resembles
from linkbot.values.transcripts import Alternatives
from linkbot.values.words import Words

# Lengths of audio, in frames of 10 ms.
STEP = 20  # the most that is taken in at once
LEAD_IN = 30  # kept from before a sound, for its soft beginning
SHORTEST = 9  # anything briefer is a click
GLANCE_EVERY = 20
LEAD_OUT = 16  # after this much silence the verdict is worked out, ahead of need
END = 38  # silence that ends a finished sentence
END_TEACHING = 90
END_UNFINISHED = 150  # silence that ends a rejected or unfinished one

ECHO = 0.5  # seconds for which the robot's voice may still arrive after it has finished
CPU_SHARE = 0.7  # of real time; beyond it, stop words are looked for less often
CPU_CREDIT = 0.4  # seconds


@dataclass(frozen=True)
class Partial:
    """The sentence so far. It may still change, and must never move the robot."""

    text: str


@dataclass(frozen=True)
class Stop:
    """A stop word was heard. The sentence around it gives no Utterance."""

    word: str
    time: float


@dataclass(frozen=True)
class Utterance:
    text: str
    """Lower case; empty where nothing was accepted."""
    free_text: str
    """The best guess among all words; empty for noise. It must never move the robot."""
    confidence: float
    ended: float
    alternatives: Alternatives = field(default_factory=dict, repr=False)


Event = Partial | Stop | Utterance


@dataclass
class _Turn:
    """One stretch of sound, with the pauses inside it."""

    stream: Stream
    addressed: bool  # it began while the robot was listening
    spoilt: bool = False  # it overlaps the robot's voice, or is too long to be an instruction
    stopped: bool = False
    length: int = 0
    sound: int = 0
    silence: int = 0
    unglanced: int = 0
    ended: float = 0.0
    partial: Words = ()
    verdict: Heard | None = None
    doubted: Words = ()  # words before a pause that were rejected


class Listener:
    """Call it from one thread. `now` is the time at which a block's last sample was recorded."""

    def __init__(
        self,
        recogniser: Recogniser,
        push_to_talk: bool = False,
        stop_words: Sequence[str] = ("stop",),
        stopwatch: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.open_vocabulary = False
        self._recogniser = recogniser
        self._push_to_talk = push_to_talk
        self._stop_words = tuple(word.lower() for word in stop_words)
        self._stopwatch = stopwatch
        self._detector = ActivityDetector()
        self._waiting = self._lead_in = np.zeros(0, np.int16)
        self._turn: _Turn | None = None
        self._pressed = False
        self._robot_from = self._robot_until = -math.inf
        self._cpu_debt = 0.0
        recogniser.begin(stop_words=self._stop_words)  # an unusable stop word fails now

    def feed(self, samples: Samples, now: float) -> list[Event]:
        self._waiting = np.concatenate([self._waiting, samples])
        events: list[Event] = []
        while frames := min(len(self._waiting) // FRAME, STEP):
            block, self._waiting = np.split(self._waiting, [frames * FRAME])
            events += self._step(block, now - len(self._waiting) / RATE)
        return events

    def flush(self, now: float) -> list[Event]:
        """The source has ended or paused: finish what is pending."""
        events = self._finish(now)
        self._waiting = self._lead_in = np.zeros(0, np.int16)
        return events

    def set_robot_speaking(self, on: bool, now: float) -> None:
        if on and now > self._robot_until:
            self._robot_from = now
        if on or self._robot_until == math.inf:
            self._robot_until = math.inf if on else now + ECHO

    def set_talk(self, on: bool, now: float) -> list[Event]:
        """Press or release the push-to-talk key. All that is said in one press is one sentence."""
        if not self._push_to_talk or on == self._pressed:
            return []
        events = self._finish(now)
        self._pressed = on
        return events

    def _step(self, block: Samples, now: float) -> list[Event]:
        self._cpu_debt = max(0.0, self._cpu_debt - CPU_SHARE * len(block) / RATE)
        sound = np.flatnonzero(self._detector.detect(block))
        frames = len(block) // FRAME
        events: list[Event] = []
        if len(sound):
            own_voice = self._robot_from <= now and now - (frames - sound[0]) / 100 <= self._robot_until
            if own_voice and self._turn and self._turn.verdict and not self._pressed:
                events += self._finish(now)
            turn = self._turn = self._turn or self._begin(own_voice)
            if turn.silence >= END and turn.verdict and not turn.verdict.words:
                turn.doubted = turn.doubted or turn.verdict.free_words
            turn.spoilt |= own_voice
            turn.sound += len(sound)
            turn.silence = frames - 1 - int(sound[-1])
            turn.ended = now - turn.silence / 100
            self._add(turn, block)
        elif self._turn and self._turn.silence < LEAD_OUT:
            self._turn.silence += frames
            self._add(self._turn, block)
        else:
            self._lead_in = np.concatenate([self._lead_in, block])[-LEAD_IN * FRAME :]
            if self._turn:
                self._turn.silence += frames
        return events + (self._advance(self._turn, now) if self._turn else [])

    def _begin(self, own_voice: bool) -> _Turn:
        addressed = self._pressed or not (own_voice or self._push_to_talk)
        return _Turn(self._recogniser.begin(self.open_vocabulary, self._stop_words), addressed)

    def _add(self, turn: _Turn, block: Samples) -> None:
        samples, self._lead_in = np.concatenate([self._lead_in, block]), block[:0]
        turn.stream.add(samples)
        turn.length += len(samples) // FRAME
        turn.unglanced += len(block) // FRAME
        turn.spoilt |= turn.length > LONGEST_SPEECH * 100
        turn.verdict = None

    def _advance(self, turn: _Turn, now: float) -> list[Event]:
        events: list[Event] = []
        paused = turn.silence >= LEAD_OUT
        if self._cpu_debt < CPU_CREDIT and turn.sound >= SHORTEST:
            if paused and _is_wanted(turn):
                events += self._conclude(turn, now)
            if turn.unglanced >= (1 if paused else GLANCE_EVERY) and not (
                turn.verdict and turn.verdict.words
            ):
                events += self._glance(turn, now)
        if turn.silence >= END and not self._pressed:
            events += self._conclude(turn, now)
            if turn.silence >= self._patience(turn):
                events += self._finish(now)
        return events

    def _patience(self, turn: _Turn) -> int:
        """The silence that ends this turn. "Don't ... hit the bell" must stay one sentence."""
        heard = turn.verdict
        if not heard or turn.stopped or not heard.free_words:
            return END
        if heard.words and not self._recogniser.vocabulary.is_unfinished(heard.words):
            return END_TEACHING if self.open_vocabulary and len(heard.words) > 1 else END
        return END_UNFINISHED

    def _glance(self, turn: _Turn, now: float) -> list[Event]:
        with self._working():
            glance = turn.stream.glance()
        turn.unglanced = 0
        if glance.stop_word:
            turn.stopped = True
            return [Stop(glance.stop_word, now)]
        if glance.words and glance.words != turn.partial and _is_wanted(turn):
            turn.partial = glance.words
            return [Partial(" ".join(glance.words))]
        return []

    def _conclude(self, turn: _Turn, now: float) -> list[Event]:
        if turn.verdict or not _is_wanted(turn):
            return []
        with self._working():
            heard = turn.verdict = turn.stream.conclude()
        for word in heard.words or heard.free_words:
            if word in self._stop_words:
                turn.stopped, turn.unglanced = True, 0
                return [Stop(word, now)]
        return []

    def _finish(self, now: float) -> list[Event]:
        turn, self._turn = self._turn, None
        if turn is None or turn.sound < SHORTEST:
            return []
        events = self._conclude(turn, now)
        heard = turn.verdict or Heard()
        if turn.unglanced and not heard.words:
            events += self._glance(turn, now)
        if turn.stopped or not turn.addressed:
            return events
        if turn.doubted and heard.words and not resembles(turn.doubted, heard.words[: len(turn.doubted)]):
            heard = Heard((), turn.doubted + heard.free_words)
        text, free_text = " ".join(heard.words), " ".join(heard.free_words)
        return [*events, Utterance(text, free_text, heard.confidence, turn.ended, heard.alternatives)]

    @contextmanager
    def _working(self) -> Iterator[None]:
        began = self._stopwatch()
        yield
        self._cpu_debt = min(self._cpu_debt + self._stopwatch() - began, 4 * CPU_CREDIT)


def _is_wanted(turn: _Turn) -> bool:
    return turn.addressed and turn.sound >= SHORTEST and not (turn.spoilt or turn.stopped)
