"""A robot as `config/robots/` describes it. Every model of it is derived from this."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal

import numpy as np

from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import Point
from linkbot.values.settings import Settings, read_named


class Joint(Settings, frozen=True):
    """A hinge, and the link of the same name that it moves."""

    name: str
    follows: str
    offset: Point
    axis: Point
    range: tuple[float, float]
    speed: float
    effort: float
    rest: float


class Arm(Settings, frozen=True):
    joints: tuple[str, ...]  # shoulder first
    hand: Point  # in the frame of the last joint
    pointing: Point  # the direction in which the hand points, in that frame


class Camera(Settings, frozen=True):
    link: str
    offset: Point
    pitch: float  # downwards
    horizontal_view: float
    size: tuple[int, int]

    def focal_length(self, width: int) -> float:
        """In pixels, for an image of this width."""
        return width / 2 / math.tan(self.horizontal_view / 2)


class Limits(Settings, frozen=True):
    speed: float  # radians a second, for any joint
    clearance: float  # metres between parts, and to the table
    tracking: float  # radians by which a joint may lag its command


class Servo(Settings, frozen=True):
    stiffness: float
    damping: float
    inertia: float


class Shape(Settings, frozen=True):
    link: str
    type: Literal["sphere", "capsule", "cylinder", "ellipsoid", "box"]
    size: tuple[float, ...]
    at: Point
    colour: str
    to: Point | None = None  # the other end of a capsule or cylinder
    part: str = ""
    mirror: str = ""


class Robot(Settings, frozen=True):
    name: str
    scene: str
    floor: float
    joints: tuple[Joint, ...]  # parents first
    arms: dict[str, Arm]
    camera: Camera
    limits: Limits
    servo: Servo
    apart: dict[str, tuple[str, ...]]
    colours: dict[str, Point]
    shapes: tuple[Shape, ...]

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint.name for joint in self.joints)

    @property
    def rest_pose(self) -> Floats:
        return np.array([joint.rest for joint in self.joints], dtype=float)

    def columns(self, names: Sequence[str]) -> list[int]:
        """Where the named joints are in a pose of the whole robot."""
        known = self.joint_names
        if strangers := [name for name in names if name not in known]:
            raise LinkbotError(
                f"{self.name} has no joint {', '.join(strangers)}; its joints are {', '.join(known)}."
            )
        return [known.index(name) for name in names]


@cache
def load_robot(name: str) -> Robot:
    return read_named("robots", name, Robot)
