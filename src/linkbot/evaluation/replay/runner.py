"""Replays a recording in lockstep: one process, no ROS, and the same decisions every time."""

import heapq
import time
from collections.abc import Sequence

from linkbot.evaluation.lockstep import Lockstep
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.replay.job import replay_options
from linkbot.evaluation.replay.playback import Playback, Run
from linkbot.stack import parts
from linkbot.stack.graph import graph_nodes
from linkbot.stack.setup import Setup
from linkbot.values.part import Part


class _Leaping(Lockstep):
    def leap(self, seconds: float) -> None:
        """Let time pass with at most one tick for each part, at its end."""
        end = self.now + seconds
        self._ticks = [(max(due, end), index) for due, index in self._ticks]
        heapq.heapify(self._ticks)
        self.run(seconds)


def replay_in_lockstep(recording: Recording, models: Sequence[str] = ()) -> Run:
    lockstep = _Leaping()
    setup = Setup(replay_options(recording, models), lockstep.send, lambda: lockstep.now)
    playback = Playback(setup, recording)
    lockstep.add(playback)  # first, so that its stopwatch starts before the others work
    named: dict[str, Part] = {}
    try:
        for name in (name for name in graph_nodes(setup.options) if name != "player"):
            built = getattr(parts, name)(setup)
            for part in built if isinstance(built, list) else [built]:
                lockstep.add(part)
                named[name] = part
        while (seconds := playback.advance(lockstep.now)) is not None:
            _settle(lockstep, playback, named)
            if seconds:
                (lockstep.leap if playback.idle else lockstep.run)(seconds)
    finally:
        lockstep.close()
    return playback.result()


def _settle(lockstep: Lockstep, playback: Playback, named: dict[str, Part]) -> None:
    """Recognition and training go on outside the lockstep, so its clock stands still until they are done."""
    lockstep.run(0)
    while (training := playback.dialogue["training"]) or playback.awaits_echo:
        time.sleep(0.05 if training else 0.0001)
        if training:
            named["supervisor"].tick(lockstep.now)
        elif named["speech_in"].notice(lockstep.now):
            named["speech_in"].tick(lockstep.now)  # raises, if the recogniser has failed
        lockstep.run(0)
