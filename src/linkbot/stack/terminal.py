"""The user's terminal: shows events and faults, takes the keyboard, and runs the script."""

import contextlib
import json
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Collection

from linkbot.dialogue.phrases import load_phrases
from linkbot.stack.script import Script
from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.health import Health, Level
from linkbot.values.part import Part
from linkbot.values.words import split_words

_SLOW_START = 8.0  # seconds after which the user is told what is being waited for
_GIVE_UP = 120.0  # a script ends if a node stays down this long
_SILENT = 3.5
_LINGER = 0.3

_LINES = {
    "heard": "heard    {text}",
    "meaning": "meaning  {text}",
    "moving": "moving",
    "touched": "touched  {object}",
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
        prefix = f"/{setup.options.namespace.strip('/')}/".replace("//", "/")
        self._nodes = {prefix + node: node for node in nodes}
        self._health: dict[str, tuple[float, Health]] = {}
        self._shown: dict[str, str] = {}
        self._script = Script(self, setup.options.script)
        self.period = 0.02 if setup.options.script else 0.1
        self._well_at = time.monotonic()
        self._leaves_at = math.inf
        self._ready = self._talking = False
        # Reading the keyboard would otherwise suspend a background job, and the bridge with it.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    def on_events(self, event: Event, now: float) -> None:
        print(json.dumps(event.as_dict()) if self._options.json else describe_event(event), flush=True)

    def on_partial(self, text: str, now: float) -> None:
        _log(describe_event(Event(now, "heard", fields={"text": f"{text} ..."})))

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self._script.dialogue = dialogue

    def on_speaking(self, speaking: Event, now: float) -> None:
        self._script.quiet_since = None if speaking.kind == "on" else speaking.stamp

    def on_diagnostics(self, reports: list[Health], now: float) -> None:
        arrival = time.monotonic()
        self._health |= {
            self._nodes[report.node]: (arrival, report) for report in reports if report.node in self._nodes
        }
        self._check_health()

    def tick(self, now: float) -> None:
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

    def _check_health(self) -> None:
        """By the wall clock, since a simulator's may be slow or missing."""
        now = time.monotonic()
        faults = {node: fault for node in self._nodes.values() if (fault := self._fault(node, now))}
        if not faults:
            self._well_at = now
        elif self._options.script and now - self._well_at > _GIVE_UP and set(faults) != {"speech_in"}:
            raise LinkbotError("Gave up waiting for {}: {}".format(*next(iter(faults.items()))))
        if self._ready or not faults or now - self._well_at > _SLOW_START:
            for node in self._nodes.values():
                report = self._health.get(node)
                message = faults.get(node) or (
                    report[1].message if report and report[1].level == Level.WARN else ""
                )
                if message and message != self._shown.get(node):
                    _log(f"{node}: {message}")
                self._shown[node] = message
        if not self._ready and not faults and not self.unjoined():
            self._begin(self._clock())

    def _fault(self, node: str, now: float) -> str:
        if node not in self._health:
            return "It has not started yet."
        heard_at, report = self._health[node]
        if now - heard_at > _SILENT:
            return "It no longer answers."
        return report.message if report.level >= Level.ERROR else ""

    def _begin(self, now: float) -> None:
        self._ready = True
        self.tell("utterance", "mark", now, name="ready")
        if self._options.script:
            _log("Ready.")
        else:
            talk = (
                "Press Enter, speak, and press Enter again" if self._options.push_to_talk else "Speak or type"
            )
            _log(f'Ready. {talk}. "stop", or Enter during a motion, holds the arms; Ctrl-C ends.')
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
            _log("Listening ..." if self._talking else "Not listening.")


def _log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
