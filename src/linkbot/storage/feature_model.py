"""The model file of the network that tells objects apart."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linkbot.storage.model_file import open_model, save_model
from linkbot.values.paths import MODELS
from linkbot.vision.objects.features import Features
from linkbot.vision.objects.network import INPUTS, LAYERS

SHIPPED_FEATURES = MODELS / "features.safetensors"
_KIND = "features"
_ARRAYS = ("palette", "identity", "outline", "prototypes", "form")


@dataclass
class Origin:
    source: str
    tracks: int
    steps: int
    seed: int


def save_features(path: Path, features: Features, origin: Origin) -> None:
    arrays = {name: getattr(features, name) for name in _ARRAYS}
    for depth, (kernel, bias) in enumerate(features.weights):
        arrays |= {f"kernel{depth}": kernel, f"bias{depth}": bias}
    save_model(path, _KIND, origin, {name: array.astype(np.float32) for name, array in arrays.items()})


def load_features(path: Path) -> Features:
    file, widths = open_model(path), [INPUTS, *(layer[0] for layer in LAYERS)]
    file.metadata(_KIND, Origin)
    weights = [
        (file.array(f"kernel{depth}", (out, widths[depth], size, size)), file.array(f"bias{depth}", (out,)))
        for depth, (out, size, _, _) in enumerate(LAYERS)
    ]
    return Features(weights, *map(file.array, _ARRAYS))
