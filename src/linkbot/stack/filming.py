"""The terminal of a run with `--video`: it also keeps the simulator's states, and draws them at the end."""

import sys
from collections.abc import Collection
from pathlib import Path

from linkbot.backends.sim.film import Film
from linkbot.stack.setup import Setup
from linkbot.stack.terminal import Terminal, describe_event
from linkbot.values.event import Event
from linkbot.values.sensing import Joints


class FilmingTerminal(Terminal):
    def __init__(self, setup: Setup, nodes: Collection[str]) -> None:
        super().__init__(setup, nodes)
        self._setup = setup
        self._states: list[Joints] = []
        self._captions: list[tuple[float, str]] = []

    def on_world(self, world: Joints, now: float) -> None:
        if self._ready:
            self._states.append(world)

    def on_events(self, event: Event, now: float) -> None:
        super().on_events(event, now)
        if event.kind in ("heard", "said", "touched"):
            self._captions.append((event.stamp, describe_event(event)))

    def finish(self) -> None:
        setup = self._setup
        film = Film(setup.robot, setup.layout, setup.objects)
        try:
            film.save(Path(setup.options.video), self._states, self._captions)
        finally:
            film.close()
        print(f"Saved {setup.options.video}.", file=sys.stderr)
        super().finish()
