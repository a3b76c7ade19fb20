"""What people and the world did to the robot during a recording, as cues for a replay."""

from collections.abc import Iterator
from dataclasses import dataclass

from linkbot.dialogue.phrases import load_phrases
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.trials import Trial
from linkbot.storage.bags.reader import Timed
from linkbot.values.event import Event
from linkbot.values.words import split_words

_LONGEST_PLANNING = 10.0  # seconds
_STOP_DELAY = 1.0


@dataclass(frozen=True)
class Sentence:
    text: str
    guessed: bool  # the recogniser did not accept it
    turn: str  # the recorded dialogue's, when the sentence came
    offered: bool = False  # the robot asked whether this was said


def find_cues(recording: Recording, hears: bool) -> Iterator[Timed]:
    """In order of time. A replay that `hears` gets the sound in place of all that was spoken."""
    if recording.has_events:
        yield from _from_events(recording, hears)
    elif not hears:  # sentences beside sound are what some recogniser made of it
        for trial in recording.trials:
            stops = load_phrases().stops(split_words(trial.words))
            yield trial.heard_at, "sentence", Sentence(trial.words, False, "acting" if stops else "ready")


def _from_events(recording: Recording, hears: bool) -> Iterator[Timed]:
    shouts = [at for at, topic, value in recording.talk if topic == "latch" and value["by"] == "voice"]
    trials, latched = iter(recording.trials), False
    earlier = dialogue = Event(0, "ready")
    for at, topic, value in recording.talk:
        if topic == "events" and value.kind == "heard":
            # The dialogue's answer can overtake the event on the way to the recorder.
            turn = earlier if dialogue.instruction == value.instruction else dialogue
            offered = bool(value["offered"])
            yield from _sentence(next(trials), "holding" if latched else turn.kind, offered, hears)
        elif topic == "dialogue":
            if dialogue.kind == "acting" and value.kind not in ("acting", "holding"):
                yield at, "finished", None
            earlier, dialogue = dialogue, value
        elif topic == "demonstration":
            yield at, "shown", None
        elif topic == "arm" and latched != (value.kind == "latched"):
            latched = not latched
            if not latched:
                yield at, "resume", None
            elif not (hears and any(abs(at - shout) < _STOP_DELAY for shout in shouts)):
                yield at, "stop", value["reason"]
        elif hears and topic in ("speaking", "listening"):
            yield at, topic, value


def _sentence(trial: Trial, turn: str, offered: bool, hears: bool) -> Iterator[Timed]:
    if not (hears and trial.speech):
        yield trial.heard_at, "sentence", Sentence(trial.words, trial.guessed or offered, turn, offered)
    planning = (trial.moved_at or 0) - trial.heard_at
    if turn != "acting" and 0 < planning < _LONGEST_PLANNING:
        yield trial.heard_at, "planning", planning
