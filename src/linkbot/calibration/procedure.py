"""The whole of a calibration: measure with the robot, then learn and save without it."""

from pathlib import Path

from linkbot.body.description import Robot
from linkbot.body.layout import load_layout
from linkbot.calibration.bell_table import BellTable
from linkbot.calibration.block_table import BlockTable
from linkbot.calibration.remote import Remote
from linkbot.calibration.retraining import retrain
from linkbot.calibration.user import User
from linkbot.storage.calibration import Calibration, replace_calibration


def measure(remote: Remote, user: User) -> Calibration:
    """It starts from the shipped description, so that no error of an earlier calibration lives on."""
    usual = load_layout(remote.robot.scene)
    try:
        return (BlockTable if usual.row else BellTable)(remote, user, usual).measure()
    finally:
        remote.halt()


def learn_and_save(calibration: Calibration, robot: Robot, user: User, file: Path) -> None:
    model = None
    if not calibration.layout.row:  # scripted skills need no training, and were rehearsed already
        user.tell("The robot is no longer needed. Now the network learns the motions for this table.")
        model = retrain(calibration.fitted(robot), calibration.layout, user)
        user.tell("All eight behaviours passed their rehearsal.")
    replace_calibration(file, calibration, model)
