"""How long each stage takes, from the stamps on the graph's own messages."""

import statistics
from collections import deque

from linkbot.values.event import Event

SPEECH = "End of speech to words"
REHEARSAL = "Words to rehearsed motion"
BRIDGE = "Motion to first command"
STOP = "Stop to hold"
VISION = "Image to objects"
TICK = "Between joint readings"
STAGES = (SPEECH, REHEARSAL, BRIDGE, STOP, VISION, TICK)

_KEPT = 200
# An instruction's marks in order, and the stage that lies between each two.
_SPANS = {REHEARSAL: ("heard", "target"), BRIDGE: ("target", "moving")}
_PAIRED = 2.0  # seconds within which one message counts as the cause of another


class Delays:
    """Messages on different topics arrive in any order, so a stage is timed once both its ends are in."""

    def __init__(self) -> None:
        self._samples: dict[str, deque[float]] = {stage: deque(maxlen=_KEPT) for stage in STAGES}
        self._marks: dict[str, tuple[int, float]] = {}  # the latest instruction to pass each, and when
        self._ends: dict[tuple[str, bool], float] = {}

    def add(self, stage: str, seconds: float) -> None:
        if seconds >= 0:  # otherwise two machines' clocks disagree
            self._samples[stage].append(seconds)

    def follow(self, event: Event) -> None:
        if event.kind in ("heard", "moving"):
            self.mark(event.kind, event.instruction, event.stamp)
        if stage := {"heard": SPEECH, "stopped": STOP}.get(event.kind):
            self.pair(stage, event.stamp, effect=True)

    def mark(self, name: str, instruction: int, stamp: float) -> None:
        if name in self._marks and self._marks[name][0] == instruction:
            return
        self._marks[name] = (instruction, stamp)
        for stage, ends in _SPANS.items():
            first, last = (self._marks.get(end, (-1, 0.0)) for end in ends)
            if name in ends and first[0] == last[0]:
                self.add(stage, last[1] - first[1])

    def pair(self, stage: str, stamp: float, effect: bool = False) -> None:
        """For stages whose cause carries no instruction number."""
        self._ends[stage, effect] = stamp
        began, ended = self._ends.get((stage, False)), self._ends.get((stage, True))
        if began is not None and ended is not None and 0 <= ended - began <= _PAIRED:
            self.add(stage, ended - began)
            del self._ends[stage, False], self._ends[stage, True]

    def figures(self, stage: str) -> tuple[float, float, float] | None:
        """The last, the median and the longest, in seconds."""
        samples = self._samples[stage].copy()
        return (samples[-1], statistics.median(samples), max(samples)) if samples else None
