"""The node that plays a bag into the live graph. It owns simulated time, and lets no node fall behind."""

import time

from rclpy.clock import Clock, ClockType

from linkbot.backends.follower import PERIOD
from linkbot.evaluation.replay.job import open_recording, take_over
from linkbot.evaluation.replay.playback import Playback
from linkbot.evaluation.replay.verdict import announce, judge
from linkbot.stack.graph import graph_nodes
from linkbot.stack.setup import Setup
from linkbot.storage.bags.reader import print_warning
from linkbot.values.errors import LinkbotError
from linkbot.values.health import Health, Level
from linkbot.values.part import Part
from linkbot.values.sensing import Joints

_START = 1000.0  # of simulated time; to ROS, zero means that there is none
_LEAP = 0.1  # seconds; the core's few waiting joint readings must all be fresh
_POLL = 0.005
_REPEAT = 0.1  # seconds after which a clock message may have been lost
_GIVE_UP = 120.0


class Conductor(Part):
    writes = ("clock",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.send)
        self._job = take_over(setup.options)
        self._recording = open_recording(
            self._job, warn=lambda text: None
        )  # whoever started the graph has warned
        self._warned = len(self._recording.bag.warnings)
        self.playback = Playback(setup, self._recording)
        nodes = graph_nodes(setup.options)
        self._faults = {name: "It has not started." for name in nodes if name != "player"}
        self._paced = "vision" in nodes  # the simulator's camera cannot be waited for
        self._playing = False
        self._now = self._due = _START
        self._bridge_at = 0.0
        self._progress_at = self._told_at = time.monotonic()
        setup.node.create_timer(_POLL, self._conduct, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def on_diagnostics(self, reports: list[Health], now: float) -> None:
        for report in reports:
            if (name := report.node.rpartition("/")[2]) in self._faults:
                self._faults[name] = report.message if report.level >= Level.ERROR else ""

    def on_joint_states(self, joints: Joints, now: float) -> None:
        self._bridge_at = joints.stamp
        self._conduct()

    def on_say(self, text: str, now: float) -> None:
        """A replay is silent, but the supervisor wants a listener."""

    def close(self, now: float) -> None:
        self._recording.close()

    def _conduct(self) -> None:
        wall, playback = time.monotonic(), self.playback
        if wall - self._progress_at > _GIVE_UP:
            causes = [f"{name}: {fault}" for name, fault in self._faults.items() if fault]
            raise LinkbotError(f"The replay is stuck. {' '.join(causes) or 'A node does not answer.'}")
        self._playing = self._playing or not (any(self._faults.values()) or self.unjoined())
        if not self._playing or playback.dialogue["training"]:
            self._mark_time(wall)
        elif self.finished or playback.waiting or self._now - self._bridge_at > 2.5 * PERIOD:
            if wall - self._told_at > _REPEAT:
                self._tell_time(0)
        elif self._now < self._due - 1e-6:
            if not self._paced or wall - self._told_at >= PERIOD:
                self._tell_time(
                    min(self._due - self._now, _LEAP if playback.idle and not self._paced else PERIOD)
                )
        elif (seconds := playback.advance(self._now)) is None:
            self._finish()
        else:
            self._due, self._progress_at = self._now + seconds, wall
            self._conduct()

    def _mark_time(self, wall: float) -> None:
        """While nodes start or the robot trains, the clock runs and the recording waits."""
        if wall - self._told_at >= PERIOD and not self.playback.waiting:
            self.playback.show_scene(self._now)
            self._due += PERIOD
            self._tell_time(PERIOD)
        if self._playing:
            self._progress_at = wall

    def _tell_time(self, step: float) -> None:
        self._now, self._told_at = self._now + step, time.monotonic()
        self.send("clock", self._now)

    def _finish(self) -> None:
        self.finished = True
        verdict = judge(self._job, self._recording, self.playback.result())
        for warning in self._recording.bag.warnings[self._warned :]:
            print_warning(warning)
        announce(self._job, verdict)
        if verdict.regressions:
            raise LinkbotError("The replay found a regression.")


def build(setup: Setup) -> list[Part]:
    conductor = Conductor(setup)
    return [conductor.playback, conductor]
