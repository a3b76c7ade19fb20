"""The model file of the spatial network."""

from pathlib import Path

import msgspec
import numpy as np

from linkbot.motion.imagery.spatial import WIRING, spatial_network
from linkbot.motion.network import Network
from linkbot.storage.model_file import open_model, save_model

KIND = "spatial"


class _Metadata(msgspec.Struct):
    seed: int


def save_spatial_model(path: Path, network: Network, seed: int) -> None:
    save_model(path, KIND, _Metadata(seed), {"weights": network.weights})


def load_spatial_model(path: Path) -> Network:
    file = open_model(path)
    file.metadata(KIND, _Metadata)
    return spatial_network(file.array("weights", WIRING.shape).astype(np.float32))
