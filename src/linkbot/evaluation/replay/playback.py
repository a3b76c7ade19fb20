"""Feeds a recording to a stack on the simulator, and notes what the stack makes of it.

Whoever runs it owns the clock: call `advance`, wait while `waiting`, and let the time that it asked for pass.
"""

import heapq
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.track import Track
from linkbot.evaluation.recordings.trials import Trial, Trials
from linkbot.evaluation.replay.cues import Sentence, find_cues
from linkbot.stack.setup import Setup
from linkbot.stack.snapshot import model_hashes
from linkbot.values.event import Event
from linkbot.values.part import Part
from linkbot.values.scene import Scene
from linkbot.values.sensing import Joints, JointTarget

Steps = Iterator[float]

# Seconds.
_STEP, _IDLE_STEP = 0.1, 0.5
_SETTLING = 1.0  # for the simulator's arms and objects, after a motion
_LONGEST_GAP = 120.0  # a longer silence changes nothing more
_LONGEST_COMMAND = 600.0
_LAST_WORDS = 2.0  # for a sentence that ends with the recording
_SCENE_LIFE = 1.0
_TARGET_AGE = 0.3  # by when the core owes its next stretch


@dataclass(frozen=True)
class Run:
    trials: list[Trial]
    models: dict[str, str]
    stages: dict[str, list[float]]  # the seconds that each piece of work took
    recorded_seconds: float
    seconds: float


class Playback(Part):
    """Each sentence waits until the replayed robot is as free as the recorded one was."""

    def __init__(self, setup: Setup, recording: Recording) -> None:
        super().__init__(setup.send)
        self._recording, self._hears = recording, "audio" in recording.bag
        self.writes = ("utterance", "latch", "restage", "guide", *["scene"] * recording.sees)
        self.writes += ("audio", "speaking", "listening") * self._hears
        self._models = model_hashes(setup)
        self._trials, self._track = Trials(), Track(recording.joints)
        self._stages: dict[str, list[float]] = defaultdict(list)
        self._timed: dict[str, float] = {}  # the stages under way, and since when
        self.dialogue = self._arm = Event(0, "")
        self._target: JointTarget | None = None
        self._open_orders = self._marks = 0
        self._awaited = ""
        self._now = self._playhead = self._length = 0.0
        self._busy_at = self._held_at = self._laid_at = self._sound_at = -math.inf
        # The first sentence may be older than the first image.
        scenes = (value for _, topic, value in recording.senses() if topic == "scene")
        self._seen: tuple[float, Scene | None] = (math.inf, next(scenes, None) if recording.sees else None)
        self._began = time.perf_counter()
        self._steps = self._work()

    @property
    def awaits_echo(self) -> bool:
        return bool(self._awaited)

    @property
    def waiting(self) -> bool:
        """The stack owes an answer, so time must stand still."""
        target = self._target
        planning = target is None or self._arm["arrived"] == target.owner
        late = target is not None and not target.final and self._now - target.stamp > _TARGET_AGE
        return self.awaits_echo or (self._open_orders > 0 and (planning or late))

    @property
    def idle(self) -> bool:
        """Nothing moves, so time may pass in leaps."""
        return self.dialogue.kind != "acting" and self._now - self._busy_at > _SETTLING

    def advance(self, now: float) -> float | None:
        """The seconds that are to pass before the next call; None at the end."""
        self._now = now
        return next(self._steps, None)

    def show_scene(self, now: float) -> None:
        """A camera that failed in the recording fails again. Other bags may hold a single picture."""
        at, scene = self._seen
        if scene and (self._playhead - at < _SCENE_LIFE or not self._recording.has_events):
            self.send("scene", replace(scene, stamp=now))

    def result(self) -> Run:
        for trial in self._trials:
            trial.motion = self._track.between(*trial.span) if trial.response == "done" else None
        stages = {"seeing": self._recording.looks} | self._stages
        return Run(self._trials, self._models, stages, self._length, time.perf_counter() - self._began)

    def on_events(self, event: Event, now: float) -> None:
        self._trials.note(event, event.stamp)
        if event.kind in ("meaning", "refused", "said"):
            self._stop_watch("understanding")

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        if self.dialogue.kind == "holding":
            self._held_at = dialogue.stamp
        self.dialogue = dialogue
        if dialogue["mark"] == self._awaited:
            self._awaited = ""

    def on_utterance(self, utterance: Event, now: float) -> None:
        if utterance.kind == "mark":
            self._stop_watch("hearing")
        elif utterance.kind == "speech":
            self._timed.setdefault("understanding", time.perf_counter())

    def on_instruction(self, order: Event, now: float) -> None:
        if order.kind not in ("cancel", "reload"):
            self._open_orders += 1
            self._timed["planning"] = time.perf_counter()

    def on_joint_target(self, target: JointTarget, now: float) -> None:
        self._target = target
        self._stop_watch("planning")

    def on_outcome(self, outcome: Event, now: float) -> None:
        self._open_orders, self._target = self._open_orders - 1, None
        self._stop_watch("planning")

    def on_arm(self, arm: Event, now: float) -> None:
        self._arm = arm
        if arm.kind not in ("free", "latched"):
            self._busy_at = now

    def on_joint_states(self, joints: Joints, now: float) -> None:
        self._now = max(self._now, joints.stamp)
        if not self.idle:
            self._track.add(joints, now)

    def _work(self) -> Steps:
        recording = self._recording
        yield from self._pass(_SETTLING)
        yield from self._echo("listening" if self._hears else "utterance")
        self._stages.clear()  # that was the loading of models
        cues, owed = find_cues(recording, self._hears), 0.0
        for at, kind, value in heapq.merge(recording.senses(self._hears), cues, key=lambda entry: entry[0]):
            gap = min(at - (self._playhead or at), _LONGEST_GAP)
            self._playhead, self._length, owed = at, self._length + gap, owed + gap
            passive = kind == "scene" or (kind == "joint_states" and self._arm.kind != "limp")
            if owed > ((_IDLE_STEP if self.idle else _STEP) if passive else 0):
                yield from self._pass(owed)
                owed = 0.0
            if kind == "scene":
                self._seen = (at, value)
            elif kind == "planning":
                owed -= (
                    value  # a replay plans in no time, and its motion must keep step with the recorded one
                )
            elif not passive:
                yield from self._play(kind, value)
        yield from self._pass(_LAST_WORDS)
        yield from self._catch_up()
        yield from self._pass(_STEP)

    def _play(self, kind: str, value: Any) -> Steps:
        if kind == "sentence":
            yield from self._say(value)
        elif kind == "finished":
            yield from self._catch_up()
        elif kind == "shown":  # the simulated arms trail the recorded ones a little
            yield from self._until(lambda: self.dialogue.kind != "watching", _LAST_WORDS)
        elif kind == "stop":
            self.tell("latch", "stop", self._now, reason=value)
            yield from self._until(lambda: self.dialogue.kind == "holding")
        elif kind == "resume":
            yield from self._resume()
        elif kind == "joint_states":
            self.send("guide", self._recording.track.latest)
        elif kind == "audio":
            if self.idle and self._now - self._laid_at > _SETTLING:
                self._lay_table()
            self._timed["hearing"] = time.perf_counter()
            self._sound_at = self._now
            self.send("audio", value)
            yield from self._echo("listening")
        else:
            self.send(kind, replace(value, stamp=self._now))
            yield from self._echo("listening")

    def _say(self, sentence: Sentence) -> Steps:
        if sentence.turn not in ("acting", "holding"):
            yield from self._resume()  # each instruction is scored by itself, whatever became of the last
            yield from self._catch_up()
            self._lay_table()
        self.show_scene(self._now)
        yield from self._echo("utterance")
        self._timed["understanding"] = time.perf_counter()
        fields = {"guess" if sentence.guessed else "text": sentence.text}
        fields["alternatives"] = f"0 {sentence.text}" * sentence.offered
        self.send("utterance", Event(self._now, "typed", fields=fields))
        yield from self._echo("utterance")

    def _resume(self) -> Steps:
        if self.dialogue.kind == "holding":
            self.tell("latch", "resume", self._now)
            yield from self._until(lambda: self.dialogue.kind != "holding")
        # The bridge declines a motion that is no younger than the last hold.
        yield from self._pass(self._held_at + _IDLE_STEP - self._now)

    def _catch_up(self) -> Steps:
        yield from self._until(lambda: self.dialogue.kind != "acting")

    def _until(self, condition: Callable[[], bool], seconds: float = _LONGEST_COMMAND) -> Steps:
        end = self._now + seconds
        yield 0.0
        while not condition() and self._now < end:
            yield from self._pass(_STEP)

    def _echo(self, topic: str) -> Steps:
        """Send a mark after the last message, and wait until the dialogue repeats it."""
        self._marks += 1
        self._awaited = f"replay/{self._marks}"
        self.tell(topic, "echo" if topic == "listening" else "mark", self._now, name=self._awaited)
        yield 0.0

    def _pass(self, seconds: float) -> Steps:
        while seconds > 1e-6:
            self.show_scene(self._now)
            step = min(seconds, _IDLE_STEP)
            yield step
            seconds -= step
            if self._hears and _STEP < self._now - self._sound_at < _LAST_WORDS:
                yield from self._echo("listening")  # the ear ends a sentence when the sound breaks off

    def _lay_table(self) -> None:
        self._laid_at = self._now
        if scene := self._seen[1]:
            self.send("restage", scene)

    def _stop_watch(self, stage: str) -> None:
        if began := self._timed.pop(stage, None):
            self._stages[stage].append(time.perf_counter() - began)
