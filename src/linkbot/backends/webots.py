"""Webots' own NAO, driven as an extern controller."""

import itertools
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from linkbot.backends.backend import Backend, Link, Reading
from linkbot.backends.follower import PERIOD
from linkbot.backends.webots_session import (
    OPEN_THE_WORLD,
    STEPS_A_PICTURE,
    Session,
    controller_url,
    load_controller,
)
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Picture

_PATIENCE = 6.0  # seconds for the first step
_PAUSED = 2.0


class Webots(Backend):
    """The simulation steps in a thread, since the bridge's ticks follow the clock that it gives."""

    writes = ("image", "clock")

    def __init__(self, link: Link, open_session: Callable[[], Session]) -> None:
        self._link = link
        self._command: Floats | None = None
        self._touches: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._engaged = self._closing = self._ended = False
        self._started: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=(open_session,), daemon=True)
        self._thread.start()
        if not wait([self._started], _PATIENCE).done:
            self._closing = True
            raise LinkbotError(
                f"Webots is paused, or has no NAO that waits for a controller; {OPEN_THE_WORLD}."
            )
        self._started.result()

    def read(self, now: float) -> Reading:
        touched = tuple(self._touches.get() for _ in range(self._touches.qsize()))
        stamp, pose = self._joints
        return Reading(stamp, pose, touched, engaged=self._engaged, halt="Webots has ended." * self._ended)

    def notice(self, now: float) -> str:
        if self._ended:
            return "Webots has ended or was reset; open its world again, and start linkbot anew."
        return "Webots is paused; press play." * (time.monotonic() - self._stepped_at > _PAUSED)

    def command(self, pose: Floats) -> None:
        self._command = pose.copy()

    def engage(self) -> None:
        """The motors are always on. Starting as if they were not brings the announced move to rest."""
        self._engaged = True

    def close(self) -> None:
        self._closing = True
        self._thread.join(1)

    def _run(self, open_session: Callable[[], Session]) -> None:
        try:
            self._simulate(open_session())
            raise LinkbotError(f"Webots ended as linkbot joined it; {OPEN_THE_WORLD}.")
        except Exception as error:
            if not self._started.done():
                self._started.set_exception(error)
            elif not isinstance(error, LinkbotError):
                raise
        finally:
            self._ended = True

    def _simulate(self, session: Session) -> None:
        self.ranges = session.ranges
        pressed: set[str] = set()
        due = time.monotonic()
        for step in itertools.count(1):
            if self._closing or (now := session.step(self._command)) is None:
                return
            self._joints, self._stepped_at = (now, session.pose()), time.monotonic()
            before, pressed = pressed, session.pressed()
            for name in sorted(pressed - before):
                self._touches.put(name)
            if step == 1:
                self._started.set_result(None)
            self._link.send("clock", now)
            if step % STEPS_A_PICTURE == 0:
                self._link.send("image", Picture(now, session.picture()))
            # In Webots' fast mode, time would run away from speech, vision and the bridge.
            due = max(due + PERIOD, time.monotonic())
            time.sleep(max(0.0, due - time.monotonic()))


def connect(link: Link) -> Webots:
    return Webots(link, partial(Session, load_controller(), controller_url(link.address.strip()), link))
