"""A user's gestures in the usual model file."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from linkbot.motion.stick.butterfly import FEATURES
from linkbot.motion.stick.model import StickModel
from linkbot.motion.stick.network import ButterflyNetwork
from linkbot.storage.model_file import open_model, save_model

KIND = "stick"


class _Metadata(msgspec.Struct):
    axes: Annotated[tuple[int, ...], msgspec.Meta(min_length=1)]
    neutral: tuple[float, ...]
    joints: tuple[str, ...]
    gestures: tuple[str, ...]
    device: str
    units: int
    compressed: int
    reach: float
    seed: int


def save_stick_model(path: Path, model: StickModel) -> None:
    network = model.network
    sizes = len(network.rates), network.compression.shape[1]
    neutral = tuple(model.neutral.tolist())
    metadata = _Metadata(
        model.axes, neutral, model.joints, model.gestures, model.device, *sizes, network.reach, model.seed
    )
    arrays = {"compression": network.compression, "weights": network.weights, "rates": network.rates}
    save_model(
        path, KIND, metadata, {**arrays, "felt": model.felt, "rest_pose": model.rest_pose, "span": model.span}
    )


def load_stick_model(path: Path) -> StickModel:
    file = open_model(path)
    about = file.metadata(KIND, _Metadata)
    if not set(about.axes) <= set(range(len(about.neutral))):
        raise file.damaged("it uses an axis that its stick lacks")
    units, joints = about.units, len(about.joints)
    network = ButterflyNetwork(
        file.array("compression", (len(about.axes) * FEATURES, about.compressed)),
        file.array("weights", (about.compressed + 1 + units, units + joints)),
        file.array("rates", (units,)),
        about.reach,
    )
    return StickModel(
        network,
        about.axes,
        np.array(about.neutral),
        file.array("felt", (2, len(about.axes))),
        about.joints,
        file.array("rest_pose", (joints,)),
        file.array("span", (2, joints)),
        about.gestures,
        about.device,
        about.seed,
    )
