"""What people and the world did to the robot during a recording, as cues for a replay."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from linkbot.dialogue.phrases import load_phrases
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.trials import Trial
from linkbot.storage.bags.reader import Timed
from linkbot.values.words import split_words

_LONGEST_PLANNING = 10.0  # seconds
_STOP_DELAY = 1.0


@dataclass(frozen=True)
class Sentence:
    text: str
    guessed: bool  # the recogniser did not accept it
    turn: str  # the recorded dialogue's, when the sentence came


def find_cues(recording: Recording, hears: bool) -> list[Timed]:
    """A replay that `hears` gets the sound in place of all that was spoken."""
    return sorted([*_sentences(recording, hears), *_states(recording, hears)], key=lambda cue: cue[0])


def _sentences(recording: Recording, hears: bool) -> Iterator[Timed]:
    turns = [value for _, topic, value in recording.talk if topic == "dialogue"]
    for trial in recording.trials:
        last = bisect.bisect_left(turns, trial.stamp, key=lambda dialogue: dialogue.stamp) - 1
        stops = load_phrases().stops(split_words(trial.words))
        turn = turns[last].kind if last >= 0 else "acting" if stops else "ready"
        if not (hears and was_spoken(recording, trial)):
            yield trial.heard_at, "sentence", Sentence(trial.words, trial.guessed, turn)
        planning = (trial.moved_at or 0) - trial.heard_at
        if recording.has_events and turn != "acting" and 0 < planning < _LONGEST_PLANNING:
            yield trial.heard_at, "planning", planning


def was_spoken(recording: Recording, trial: Trial) -> bool:
    """In a robot's own bag, sentences beside sound are taken to be what some recogniser made of it."""
    return trial.speech is not None or not recording.has_events


def _states(recording: Recording, hears: bool) -> Iterator[Timed]:
    shouts = [at for at, topic, value in recording.talk if topic == "latch" and value["by"] == "voice"]
    turn = arm = ""
    for at, topic, value in recording.talk:
        if topic == "dialogue":
            if turn == "acting" and value.kind not in ("acting", "holding"):
                yield at, "finished", None
            turn = value.kind
        elif topic == "arm":
            if value.kind == "latched":
                if not (hears and any(abs(at - shout) < _STOP_DELAY for shout in shouts)):
                    yield at, "stop", value["reason"]
            elif arm == "latched":
                yield at, "resume", None
            arm = value.kind
        elif hears and (topic == "speaking" or (topic == "listening" and value.kind in ("talk", "release"))):
            yield at, topic, value
