"""What `linkbot calibrate` measured of a user's table, kept in the profile."""

from pathlib import Path

import msgspec

from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.storage.atomic import write_atomically
from linkbot.values.settings import Settings, read_settings


class Calibration(Settings, frozen=True):
    layout: Layout
    rest: dict[str, float]  # the joints whose rest angle differs from the description's: the head's
    model: str = ""  # the motions retrained for this table; a file beside this one

    def fitted(self, robot: Robot) -> Robot:
        joints = (
            msgspec.structs.replace(joint, rest=self.rest.get(joint.name, joint.rest))
            for joint in robot.joints
        )
        return msgspec.structs.replace(robot, joints=tuple(joints))


def calibration_file(profile_folder: Path, robot: str) -> Path:
    return profile_folder / "calibration" / f"{robot}.yaml"


def load_calibration(file: Path) -> Calibration | None:
    return read_settings(file, Calibration) if file.exists() else None


def save_calibration(file: Path, calibration: Calibration) -> None:
    write_atomically(file, msgspec.yaml.encode(calibration))
