"""Inverse kinematics: the pose that brings a hand to a point, or aims it at one."""

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Table
from linkbot.body.skeleton import robot_spec
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError

_TOLERANCE = 0.001  # metres
_MAX_STEPS = 300
_LIMIT_MARGIN = 0.04  # radians; a learned copy of the motion must stay inside the limits too


def reach(robot: Robot, table: Table, side: str, target: Floats, near: Floats, gap: float = 0.0) -> Floats:
    """The pose close to `near` in which the hand points at `target` from `gap` metres away."""
    pose, miss = reach_towards(robot, table, side, target, near, gap)
    if miss > _TOLERANCE:
        raise RefusalError("That is out of my reach.")
    return pose


def reach_towards(
    robot: Robot, table: Table, side: str, target: Floats, near: Floats, gap: float = 0.0
) -> tuple[Floats, float]:
    """The pose that comes nearest, and the metres by which it misses."""
    import mink  # slow to load, and most commands that import this module never reach

    arm = robot.arms[side]
    spec = robot_spec(robot, table)
    spec.body(arm.joints[-1]).add_site(name="tip", pos=np.add(arm.hand, np.multiply(gap, arm.pointing)))
    model = spec.compile()
    configuration = mink.Configuration(model, near)
    tip = mink.FrameTask("tip", "site", position_cost=1, orientation_cost=0, gain=0.3)
    tip.set_target(mink.SE3.from_translation(target))
    posture = mink.PostureTask(model, cost=0.004, gain=0.3)
    posture.set_target(near)
    limits = [mink.ConfigurationLimit(model, min_distance_from_limits=_LIMIT_MARGIN)]
    for _ in range(_MAX_STEPS):
        step = mink.solve_ik(configuration, [tip, posture], 1, "daqp", damping=1e-4, limits=limits)
        configuration.integrate_inplace(step, 1)
        if np.abs(step).max() < 1e-5:
            break
    return configuration.q, float(np.linalg.norm(configuration.data.site("tip").xpos - target))
