"""The person at the table, and how a measurement is repeated until it is sound."""

from collections.abc import Callable, Sequence
from typing import Protocol

from linkbot.values.errors import LinkbotError

UNCHANGED = "Nothing was saved; any earlier calibration stands."


class User(Protocol):
    def tell(self, text: str) -> None: ...

    def wait(self, task: str) -> None:
        """Returns when the user has done it."""

    def agrees(self, question: str, default: bool) -> bool: ...

    def choose(self, question: str, choices: Sequence[str], default: str) -> str: ...

    def length(self, question: str) -> float:
        """Typed in centimetres, and returned in metres."""

    def progress(self, done: int, planned: int, error: float) -> None:
        """Of the training."""


class MeasurementError(LinkbotError):
    """A measurement makes no sense, and another try at it may."""


class PlacementError(LinkbotError):
    """The things on the table must be moved, and all of them measured anew."""


def until_sound[T](
    user: User,
    measure: Callable[[], T],
    describe: Callable[[T], str] | None = None,
    fault: type[LinkbotError] = MeasurementError,
) -> T:
    """Measure until it makes sense and, where it can be described, until the user keeps it."""
    while True:
        try:
            result = measure()
        except fault as error:
            user.tell(str(error))
            if not user.agrees("Try again?", True):
                raise LinkbotError(f"{error} {UNCHANGED}") from error
        else:
            if describe is None or user.agrees(f"{describe(result)} Keep that?", True):
                return result


def cm(metres: float) -> str:
    return f"{100 * metres:.1f} cm"
