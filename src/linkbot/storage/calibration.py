"""What `linkbot calibrate` measured of a user's table, kept in the profile."""

import math
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from linkbot.body.description import Camera, Robot
from linkbot.body.layout import Layout
from linkbot.storage.atomic import write_atomically
from linkbot.values.settings import Settings, read_settings

if TYPE_CHECKING:
    from linkbot.motion.model import MotionModel

_LARGEST = 5  # metres


class Calibration(Settings, frozen=True):
    layout: Layout
    rest: dict[str, float]  # the joints whose rest angle differs from the description's: the head's
    model: str = ""  # the motions retrained for this table; a file beside this one
    camera: Camera | None = None  # as it was found to sit and to see

    def __post_init__(self) -> None:
        """msgspec reports a ValueError as a fault of the file."""
        layout, table, thing = self.layout, self.layout.table, self.layout.thing
        lengths = (
            table.far - table.near,
            table.half_width,
            thing.radius,
            thing.height,
            layout.place_tolerance,
        )
        if not all(0.001 <= length <= _LARGEST for length in lengths) or abs(table.height) > _LARGEST:
            raise ValueError(f"a size of the table or its things is not from 0.001 to {_LARGEST} metres")
        if not (layout.places and layout.colours):
            raise ValueError("the layout has no places or no colours")
        if self.camera and not (0 < self.camera.horizontal_view < math.pi and min(self.camera.size) > 0):
            raise ValueError("the camera's view or size is impossible")

    def fitted(self, robot: Robot) -> Robot:
        joints = (
            msgspec.structs.replace(joint, rest=self.rest.get(joint.name, joint.rest))
            for joint in robot.joints
        )
        camera = msgspec.structs.replace(self.camera or robot.camera, link=robot.camera.link)
        return msgspec.structs.replace(robot, joints=tuple(joints), camera=camera)


def calibration_file(profile_folder: Path, robot: str) -> Path:
    return profile_folder / "calibration" / f"{robot}.yaml"


def load_calibration(file: Path) -> Calibration | None:
    return read_settings(file, Calibration) if file.exists() else None


def save_calibration(file: Path, calibration: Calibration) -> None:
    write_atomically(file, msgspec.yaml.encode(calibration))


def replace_calibration(file: Path, calibration: Calibration, model: "MotionModel | None") -> None:
    """The model gets a new name, so the one rename of `file` changes from the old pair to the new."""
    from linkbot.storage.motion_model import save_motion_model

    name = f"{file.stem}-{uuid.uuid4().hex[:8]}.safetensors" if model else ""
    if model:
        save_motion_model(file.with_name(name), model)
    save_calibration(file, msgspec.structs.replace(calibration, model=name))
    for old in file.parent.glob(f"{file.stem}-{'[0-9a-f]' * 8}.safetensors"):
        if old.name != name:
            old.unlink()
