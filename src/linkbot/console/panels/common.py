"""What the panels share."""

import copy
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from nicegui import ui

from linkbot.values.errors import LinkbotError

_PERIOD = 0.1  # seconds
_UNSET = object()


class Updater:
    """Looks at values again and again, and shows those that changed. A closed page's timers end with it."""

    def __init__(self) -> None:
        self._wanted: Callable[[], bool] = lambda: True
        self._checks: list[Callable[[], object]] = []
        self._timers = ui.element("div").classes("hidden")  # a timer on a closed tab would not start
        with self._timers:
            ui.timer(_PERIOD, lambda: [check() for check in self._checks])

    def only_if(self, wanted: Callable[[], bool]) -> "Updater":
        narrower = copy.copy(self)
        narrower._wanted = wanted
        return narrower

    def follow[T](self, read: Callable[[], T], show: Callable[[T], object]) -> None:
        check = self._checker(read, show)
        self._checks.append(check)
        check()

    def follow_slowly[T](
        self, read: Callable[[], T], show: Callable[[T], Awaitable[None]], period: float
    ) -> None:
        """For what takes a while to work out, or to draw. It holds up nothing else."""
        check = self._checker(read, show)

        async def update() -> None:
            with complaining():
                if isinstance(work := check(), Awaitable):
                    await work

        with self._timers:
            ui.timer(period, update)

    def rebuild[T](self, box: ui.element, read: Callable[[], T], build: Callable[[T], object]) -> None:
        def show(value: T) -> None:
            box.clear()
            with box:
                build(value)

        self.follow(read, show)

    def _checker[T](self, read: Callable[[], T], show: Callable[[T], object]) -> Callable[[], object]:
        last: object = _UNSET

        def check() -> object:
            nonlocal last
            if not self._wanted() or (value := read()) == last:
                return None
            last = value
            return show(value)

        return check


@contextmanager
def complaining() -> Iterator[None]:
    try:
        yield
    except LinkbotError as error:
        ui.notify(str(error), type="warning", position="top")


def box(classes: str = "") -> ui.element:
    return ui.element("div").classes(classes)


def heading(text: str) -> ui.label:
    return ui.label(text).classes("heading").props("role=heading aria-level=2")


def hint(text: str = "") -> ui.label:
    return ui.label(text).classes("hint")
