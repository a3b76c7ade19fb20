"""Turns poses of the description into the axes that an iCub really has, and back."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from linkbot.body.description import Robot
from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings


class Wiring(Settings, frozen=True):
    prefix: str
    parts: tuple[str, ...]
    cameras: tuple[str, ...]
    eyes: dict[str, float]
    hand: dict[str, dict[str, tuple[float, float]]]


def load_wiring() -> Wiring:
    return read_settings(CONFIG / "yarp.yaml", Wiring)


class Axes:
    """`limits` names the device's axes. Its angles are in degrees, and a pose is in radians."""

    def __init__(
        self, robot: Robot, wiring: Wiring, limits: Mapping[str, tuple[float, float]], broken: Collection[str]
    ) -> None:
        self.ranges = np.full(len(robot.joints), -np.inf), np.full(len(robot.joints), np.inf)
        self.missing: list[str] = []  # what the robot does without
        # For each axis: its joint's column, its angle when that is at 0, and degrees per degree.
        self._follows: dict[str, tuple[int, float, float]] = {}
        self.read_from: dict[int, str] = {}
        for column, joint in enumerate(robot.joints):
            if column not in robot.gripper_columns:
                self._add_joint(column, joint.name, joint.rest, limits)
        for side, gripper in robot.grippers.items():
            hand: dict[str, tuple[int, float, float]] = {}
            for column, name in zip(robot.columns(gripper.joints), gripper.joints, strict=True):
                letter, finger = name.split("_")
                hand |= {f"{letter}_{axis}": (column, *line) for axis, line in wiring.hand[finger].items()}
            if all(axis in limits and axis not in broken for axis in hand):
                self._follows |= hand
                self.read_from |= {column: axis for axis, (column, _, _) in reversed(hand.items())}
            else:
                self.missing.append(f"{side} hand")
        if wiring.eyes.keys() <= limits.keys():
            self._follows |= {axis: (0, angle, 0.0) for axis, angle in wiring.eyes.items()}
        else:
            self.missing.append("eye motors")

    @property
    def driven(self) -> list[str]:
        return list(self._follows)

    def angles(self, pose: Floats) -> dict[str, float]:
        degrees = np.degrees(pose).tolist()
        return {axis: zero + gain * degrees[column] for axis, (column, zero, gain) in self._follows.items()}

    def pose(self, angles: Mapping[str, float], commanded: Floats) -> Floats:
        """The joints of a missing hand are wherever they were sent, so it never seems to hold anything."""
        pose = commanded.copy()
        for column, axis in self.read_from.items():
            _, zero, gain = self._follows[axis]
            pose[column] = math.radians((angles[axis] - zero) / gain)
        return pose

    def _add_joint(
        self, column: int, name: str, rest: float, limits: Mapping[str, tuple[float, float]]
    ) -> None:
        if name not in limits:
            raise LinkbotError(
                f"The robot has no axis {name}, only {', '.join(limits)}; check that --address names an iCub."
            )
        low, high = limits[name]
        if not low <= math.degrees(rest) <= high:
            raise LinkbotError(
                f"The robot keeps {name} between {low:g} and {high:g} degrees, and linkbot rests it at "
                f"{math.degrees(rest):.0f}; change its `rest` in {CONFIG / 'robots' / 'icub.yaml'}."
            )
        self._follows[name], self.read_from[column] = (column, 0.0, 1.0), name
        self.ranges[0][column], self.ranges[1][column] = math.radians(low), math.radians(high)
