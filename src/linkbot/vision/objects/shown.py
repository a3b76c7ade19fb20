"""An object that was shown, and what keeps such objects."""

from dataclasses import dataclass
from typing import Protocol

from linkbot.values.words import Words
from linkbot.vision.objects.blobs import Glimpse
from linkbot.vision.objects.features import Features

MOST_OBJECTS = 100
MOST_VIEWS = 8  # of each; the oldest goes


@dataclass(frozen=True, eq=False)
class Shown:
    """Its pictures are kept, not their features, so that it outlasts a change of network."""

    number: int
    name: Words
    glimpses: tuple[Glimpse, ...]
    felt: tuple[float, ...] = ()  # how far the fingers closed on it in the last grasp, in radians


class Shelf(Protocol):
    def features(self) -> Features: ...

    def load(self) -> list[Shown]: ...

    def save(self, shown: Shown) -> None: ...

    def forget(self, shown: Shown) -> None: ...

    def next_number(self) -> int: ...
