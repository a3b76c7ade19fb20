"""What NAOqi is asked and told about NAO's motors."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from linkbot.backends.follower import PERIOD
from linkbot.backends.nao_care import CareLimits, Vitals
from linkbot.backends.qi_session import Session, result
from linkbot.body.description import Robot
from linkbot.values.episode import Floats

LIMP = 0.05  # a stiffness

_BENDING = [side + joint for side in "LR" for joint in ("HipPitch", "KneePitch")]
_LEGS = [*_BENDING, "LHipYawPitch", *(side + "Ankle" + way for side in "LR" for way in ("Pitch", "Roll"))]
_LEGS += ["LHipRoll", "RHipRoll"]
_STIFFENING = 0.5  # seconds

_MARGIN = 1.1
_SLOWEST = 0.02  # at a fraction of 0, nothing would move
_USUAL_LAG = 0.1  # radians
_CATCHING_UP = 0.2  # seconds


class Pacer:
    """Gives each command the speed at which it lasts until the next. At more, NAO's arms stutter."""

    def __init__(self, robot: Robot) -> None:
        self._top, self._allowed = np.array([joint.speed for joint in robot.joints]), robot.limits.speed
        self.restart(robot.rest_pose)

    def restart(self, pose: Floats) -> None:
        self._sent = self._wanted = pose
        self._ticks = 0

    def want(self, pose: Floats) -> None:
        """Replaces a command that has not been taken yet."""
        self._wanted = pose.copy()
        self._ticks += 1

    def take(self, measured: Floats) -> tuple[list[float], float] | None:
        """The angles that are due, and their fraction of the motors' top speed."""
        if not self._ticks:
            return None
        pose = self._wanted
        behind = np.fmax(np.abs(pose - measured) - _USUAL_LAG, 0)
        speeds = np.abs(pose - self._sent) / (self._ticks * PERIOD) + behind / _CATCHING_UP
        fraction = _MARGIN * (np.minimum(speeds, self._allowed) / self._top).max()
        self.restart(pose)
        return pose.tolist(), max(float(fraction), _SLOWEST)


def read_vitals(session: Session, joints: list[str], arms: list[str], now: float) -> Vitals:
    sensors = ["InertialSensor/AngleX", "InertialSensor/AngleY", "Battery/Charge", "Battery/Current"]
    motors = [*joints, *_LEGS]
    sensors += [f"{motor}/Temperature" for motor in motors]
    asked = [
        session.start("ALMemory.getListData", [f"Device/SubDeviceList/{it}/Sensor/Value" for it in sensors]),
        session.start("ALMotion.getAngles", _BENDING, True),
        session.start("ALMotion.getStiffnesses", _BENDING),
        session.start("ALMotion.getStiffnesses", arms),
        session.start("ALRobotPosture.getPostureFamily"),
        session.start("ALAutonomousLife.getState"),
    ]
    values, bends, legs, arm_stiffness, family, life = map(result, asked)
    roll, pitch, charge, current, *heat = np.array(values, dtype=float).tolist()
    return Vitals(
        stamp=now,
        tilt=math.hypot(roll, pitch),
        bend=float(np.abs(bends).max()),
        family=family,
        legs_stiff=min(legs) > LIMP,
        arms_stiff=min(arm_stiffness) > LIMP,
        autonomous=life != "disabled",
        # A body without wrist motors reports no heat for them.
        temperatures=dict(zip(motors, np.nan_to_num(heat).tolist(), strict=True)),
        battery=charge,
        charging=current > 0,
    )


def waking_steps(
    session: Session, joints: list[str], limits: CareLimits, whole_body: bool
) -> Iterator[tuple[Any, ...]]:
    """The calls that leave NAO standing still, with head and arms stiff where they are."""
    if whole_body:
        if session.call("ALAutonomousLife.getState") != "disabled":
            yield "ALAutonomousLife.setState", "disabled"
        yield ("ALMotion.wakeUp",)
        yield "ALRobotPosture.goToPosture", "Stand", limits.standing_speed
    # Either would move the arms whenever no command is under way.
    yield "ALMotion.setBreathEnabled", "Body", False
    yield "ALMotion.setIdlePostureEnabled", "Body", False
    yield "ALMotion.setAngles", joints, session.call("ALMotion.getAngles", joints, True), _SLOWEST
    yield "ALMotion.stiffnessInterpolation", joints, limits.stiffness, _STIFFENING
