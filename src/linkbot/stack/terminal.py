"""The user's terminal: shows events and faults, takes the keyboard, and runs the script."""

import contextlib
import json
import math
import os
import signal
import threading
import time
from collections.abc import Collection

from linkbot.dialogue.phrases import load_phrases
from linkbot.stack.log import log
from linkbot.stack.roll_call import RollCall
from linkbot.stack.script import Script
from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.health import Health
from linkbot.values.part import Part
from linkbot.values.words import split_words

_GIVE_UP = 120.0  # seconds; a script ends if a node stays down this long
_UNANSWERED = 0.2  # seconds in which the supervisor takes up a sentence
_LINGER = 0.3
_LONGEST_LINE = 100_000  # letters

_LINES = {
    "heard": "heard    {text}",
    "meaning": "meaning  {text}",
    "moving": "moving",
    "touched": "touched  {object}",
    "landed": "landed   {text}",
    "said": "robot    {text}",
    "refused": "refused  {reason}",
    "stopped": "stopped  {reason}",
    "done": "done",
}


def describe_event(event: Event) -> str:
    line = _LINES.get(event.kind, event.kind).format(
        text=event["text"], object=event["object"], reason=event["reason"]
    )
    # What others publish must not steer the terminal.
    return "".join(letter if letter.isprintable() else " " for letter in line)


class Terminal(Part):
    writes = ("utterance", "listening", "latch", "audio")

    def __init__(self, setup: Setup, nodes: Collection[str]) -> None:
        super().__init__(setup.send)
        self._options, self._clock = setup.options, setup.clock
        self._roll = RollCall(setup.options.namespace, nodes)
        self._script = Script(self, setup.options.script)
        self.period = 0.02 if setup.options.script else 0.1
        self._taken_up_at, self._stop_at = -math.inf, math.inf
        self._output_failed = False
        self._leaves_at = math.inf
        self._ready = self._talking = False
        # Reading the keyboard would otherwise suspend a background job, and the bridge with it.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    def on_events(self, event: Event, now: float) -> None:
        if event.kind == "heard":
            self._taken_up_at, self._stop_at = now, math.inf
        self._print(json.dumps(event.as_dict()) if self._options.json else describe_event(event))

    def on_heard(self, text: str, now: float) -> None:
        """A stop on this topic must get through while the supervisor is down, too."""
        if load_phrases().stops(split_words(text[:_LONGEST_LINE])) and now - self._taken_up_at > _UNANSWERED:
            self._stop_at = min(self._stop_at, now + _UNANSWERED)

    def on_partial(self, text: str, now: float) -> None:
        log(describe_event(Event(now, "heard", fields={"text": f"{text} ..."})))

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self._script.dialogue = dialogue

    def on_speaking(self, speaking: Event, now: float) -> None:
        self._script.quiet_since = None if speaking.kind == "on" else speaking.stamp

    def on_diagnostics(self, reports: list[Health], now: float) -> None:
        self._roll.take(reports)
        self._check_health()

    def tick(self, now: float) -> None:
        if now >= self._stop_at:
            self._stop_at = math.inf
            self.tell("latch", "stop", now, reason="You told me to.")
        self._check_health()
        if self._ready and self._options.script:
            self._script.advance(now)
        collected = self._script.dialogue["finished"] and self._script.quiet_since is not None
        if self._script.finished or (self._options.collect and collected):
            self.finish()

    def wind_down(self, now: float) -> bool:
        """Stay a moment, to show that the arms were stopped."""
        self._leaves_at = min(self._leaves_at, time.monotonic() + _LINGER)
        return not self.finished and time.monotonic() < self._leaves_at

    def finish(self) -> None:
        self.finished = True

    def _print(self, line: str) -> None:
        try:
            print(line, flush=True)
            self._output_failed = False
        except OSError as error:
            # A script's output is its result, and a closed pipe asks for the end.
            if self._options.script or isinstance(error, BrokenPipeError):
                raise
            if not self._output_failed:
                log(f"terminal: The events cannot be written ({error.strerror}); the robot goes on.")
            self._output_failed = True

    def _check_health(self) -> None:
        faults = self._roll.call(quiet=not self._ready)
        if self._options.script and self._roll.unwell_for > _GIVE_UP and set(faults) != {"speech_in"}:
            raise LinkbotError("Gave up waiting for {}: {}".format(*next(iter(faults.items()))))
        if not self._ready and not faults and not self.unjoined():
            self._begin(self._clock())

    def _begin(self, now: float) -> None:
        self._ready = True
        self.tell("utterance", "mark", now, name="ready")
        if self._options.script:
            log("Ready.")
        else:
            talk = (
                "Press Enter, speak, and press Enter again" if self._options.push_to_talk else "Speak or type"
            )
            log(f'Ready. {talk}. "stop", or Enter during a motion, holds the arms; Ctrl-C ends.')
        if not self._options.script or os.isatty(0):
            threading.Thread(target=self._read_keyboard, daemon=True).start()

    def _read_keyboard(self) -> None:
        with contextlib.suppress(OSError):
            source = os.open("/dev/tty", os.O_RDONLY) if self._options.launched else 0
            with open(source, errors="replace", closefd=False) as keyboard:
                for line in keyboard:
                    self._typed(line.strip(), self._clock())

    def _typed(self, line: str, now: float) -> None:
        moving = self._script.dialogue.kind == "acting"
        # Straight to the bridge, in case the supervisor is down.
        if load_phrases().stops(split_words(line)) or (moving and not line):
            self.tell("latch", "stop", now, reason="You told me to.")
        if line:
            self.tell("utterance", "typed", now, text=line)
        elif self._options.push_to_talk and (self._talking or not moving):
            self._talking = not self._talking
            self.tell("listening", "talk" if self._talking else "release", now)
            log("Listening ..." if self._talking else "Not listening.")
