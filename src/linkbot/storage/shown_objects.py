"""The objects that a profile was shown, one file each, and the network that tells them apart."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from linkbot.storage.feature_model import SHIPPED_FEATURES, load_features
from linkbot.storage.model_file import open_model, save_model
from linkbot.storage.profile import Profile
from linkbot.values.errors import LinkbotError
from linkbot.vision.objects.blobs import CROP, Glimpse
from linkbot.vision.objects.features import Features
from linkbot.vision.objects.shown import Shown

_KIND = "object"
_Word = Annotated[str, msgspec.Meta(pattern=r"^[^\s_]+$")]


@dataclass
class _Header:
    name: Annotated[tuple[_Word, ...], msgspec.Meta(min_length=2)]
    views: Annotated[list[tuple[float, float]], msgspec.Meta(min_length=1)]  # each one's field and elevation
    felt: tuple[float, ...]


class ShownObjects:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.folder = profile.folder / "objects"
        self.adapted_features = profile.folder / "models" / SHIPPED_FEATURES.name

    def features(self) -> Features:
        return load_features(self.adapted_features if self.adapted_features.exists() else SHIPPED_FEATURES)

    def load(self) -> list[Shown]:
        """Oldest first."""
        return [_read(file) for file in _files(self.folder)]

    def save(self, shown: Shown) -> None:
        self._profile.create()
        header = _Header(shown.name, [(one.field, one.elevation) for one in shown.glimpses], shown.felt)
        save_model(self._file(shown), _KIND, header, {"rgba": np.array([one.rgba for one in shown.glimpses])})

    def forget(self, shown: Shown) -> None:
        self._profile.forget(self._file(shown))

    def next_number(self) -> int:
        """Never that of a forgotten object, so that its file can be moved back."""
        files = _files(self.folder) + _files(self._profile.folder / "forgotten")
        return 1 + max(map(_number, files), default=0)

    def _file(self, shown: Shown) -> Path:
        return self.folder / f"object-{shown.number:06d}.safetensors"


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"object-{'[0-9]' * 6}.safetensors"))


def _number(file: Path) -> int:
    return int(file.stem.partition("-")[2])


def _read(path: Path) -> Shown:
    try:
        file = open_model(path)
        header = file.metadata(_KIND, _Header)
        crops = file.array("rgba", (len(header.views), CROP, CROP, 4)).astype(np.uint8)
    except LinkbotError as error:
        raise LinkbotError(
            f"{path} is damaged, or from a newer linkbot; restore it, or delete it and show the object again."
        ) from error
    glimpses = tuple(Glimpse(rgba, *view) for rgba, view in zip(crops, header.views, strict=True))
    return Shown(_number(path), header.name, glimpses, header.felt)
