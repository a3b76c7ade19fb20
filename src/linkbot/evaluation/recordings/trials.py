"""What became of each sentence, gathered from events. Recordings and replays are both read this way."""

from collections import deque
from dataclasses import dataclass, field

from linkbot.values.episode import Motion
from linkbot.values.event import Event
from linkbot.values.words import split_words

RESPONSES = ("done", "refused", "stopped", "replied", "unfinished")


@dataclass
class Trial:
    number: int  # counts the sentences, from 1
    words: str
    heard_at: float
    stamp: float = 0.0  # of being heard, on the stack's own clock
    speech: Event | None = None  # the utterance, if it was spoken
    meaning: str = ""
    response: str = ""  # one of RESPONSES; empty where a bag has no events
    reason: str = ""
    said: list[str] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    understood_at: float | None = None
    moved_at: float | None = None
    ended_at: float | None = None
    span: tuple[float, float] = (0.0, 0.0)  # of a finished motion, on the stack's own clock
    motion: Motion | None = None

    @property
    def guessed(self) -> bool:
        return self.speech is not None and not self.speech["text"]


class Trials(list[Trial]):
    def __init__(self) -> None:
        super().__init__()
        self._by_instruction: dict[int, Trial] = {}  # a supervisor that starts again counts from 1 again
        self._inputs: deque[Event] = deque(maxlen=10)

    def note_input(self, utterance: Event) -> None:
        """A sentence on its way to the supervisor."""
        if utterance.kind != "mark":
            self._inputs.append(utterance)

    def note(self, event: Event, now: float) -> None:
        if event.kind == "heard":
            trial = Trial(
                len(self) + 1, event["text"], now, event.stamp, self._speech(event), response="replied"
            )
            self._by_instruction[event.instruction] = trial
            self.append(trial)
        elif known := self._by_instruction.get(event.instruction):
            self._follow(known, event, now)

    def _speech(self, heard: Event) -> Event | None:
        words = split_words(heard["text"])
        inputs = [one for one in reversed(self._inputs) if split_words(one["text"]) == words]
        # A guess is in no utterance of a bag, unless overheard talk was recorded.
        inputs += [one for one in reversed(self._inputs) if not one["text"]]
        if inputs:
            self._inputs.remove(inputs[0])
        return inputs[0] if inputs and inputs[0].kind == "speech" else None

    def _follow(self, trial: Trial, event: Event, now: float) -> None:
        if event.kind == "said" and trial.response != "done":
            trial.said.append(event["text"])
        if trial.ended_at is not None:
            return
        if event.kind == "meaning" and not trial.meaning:
            # A motion that is called off ends in no event of its own.
            for earlier in self._by_instruction.values():
                if earlier.response == "unfinished":
                    earlier.response, earlier.ended_at = "stopped", now
            trial.meaning, trial.understood_at, trial.response = event["text"], now, "unfinished"
        elif event.kind == "moving" and trial.moved_at is None:
            trial.moved_at, trial.span = now, (event.stamp, event.stamp)
        elif event.kind == "touched" and trial.meaning and event["object"] not in trial.touched:
            trial.touched.append(event["object"])
        elif event.kind in ("done", "refused") or (event.kind == "stopped" and trial.meaning):
            trial.response, trial.reason, trial.ended_at = event.kind, event["reason"], now
            trial.span = (trial.span[0] or event.stamp, event.stamp)
