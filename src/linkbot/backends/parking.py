"""The way by which a real robot lowers its arms before they go limp."""

import numpy as np

from linkbot.body.guard import Guard
from linkbot.body.paths import through
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError

_LEG = 1.3  # seconds
_AT_REST = 0.08  # radians


def parking_motion(guard: Guard, here: Floats) -> Motion:
    """Raises RefusalError unless the way is clear. From another pose than rest, it might not be."""
    robot = guard.robot
    if not robot.parking or np.abs(here - robot.rest_pose).max() > _AT_REST:
        raise RefusalError("I cannot lower my arms from here.")
    poses = [here, *robot.parking_poses()]
    motion = through(robot.joint_names, [_LEG * leg for leg in range(len(poses))], poses, 0.1)
    guard.check_motion(motion)
    return motion
