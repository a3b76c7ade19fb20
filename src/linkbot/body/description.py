"""A robot as `config/robots/` describes it. Every model of it is derived from this."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal

import numpy as np
from msgspec.structs import replace

from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import Point
from linkbot.values.settings import Settings, read_named


class Servo(Settings, frozen=True):
    stiffness: float
    damping: float
    inertia: float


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
    servo: Servo | None = None  # where it differs from the robot's


class Coupling(Settings, frozen=True):
    """A limit on a weighted sum of joint angles, such as the length of a tendon sets."""

    name: str
    weights: dict[str, float]
    low: float = -math.inf
    high: float = math.inf


class Gripper(Settings, frozen=True):
    """A thumb and the fingers that oppose it. Angles are 0 on an object, and fall as the hand opens.

    Points and directions are in the frame of the arm's last joint. At rest the hand is open.
    """

    joints: tuple[str, ...]  # thumb first
    down: Point  # the direction from which it takes an object
    forward: Point  # from the thumb to the fingers
    centre: Point  # between the fingertips
    pusher: Point  # the backs of the open hand's fingertips
    fingertip: Point  # the middle of the index finger's tip, in the shape `touch`
    squeeze: float  # how far past 0 each joint is sent to hold an object
    point: tuple[float, ...]  # the joints' angles for pointing
    touch: tuple[float, ...]


class Arm(Settings, frozen=True):
    joints: tuple[str, ...]  # shoulder first
    hand: Point  # in the frame of the last joint
    pointing: Point  # the direction in which the hand points, in that frame
    ready: tuple[float, ...] = ()  # the angles that skills stay near: elbow out, palm down
    gripper: Gripper | None = None


class Reaching(Settings, frozen=True):
    """How the scripted skills use this body. Lengths are in metres."""

    tip_radius: float  # of what touches an object
    press: float  # how far a touch goes past the object's top
    pointing_gap: float  # from the hand to the middle of what it points at
    hover: float  # how far over the objects a hand travels
    torso: tuple[str, ...] = ()  # joints that help either arm
    gaze: str = ""  # the joint that turns the head towards the work


class Camera(Settings, frozen=True):
    link: str
    offset: Point
    pitch: float  # downwards
    horizontal_view: float
    size: tuple[int, int]
    # How a real one sits askew, as calibration finds it: to the left, and about its own axis.
    yaw: float = 0.0
    roll: float = 0.0

    def focal_length(self, width: int) -> float:
        """In pixels, for an image of this width."""
        return width / 2 / math.tan(self.horizontal_view / 2)


class Limits(Settings, frozen=True):
    speed: float  # radians a second, for any joint
    clearance: float  # metres between parts, and to the table
    tracking: float  # radians by which a joint may lag its command
    jump: float = 0.2  # radians by which a new stretch of a motion may start away from the last command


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
    reaching: Reaching | None = None
    couplings: tuple[Coupling, ...] = ()
    parking: tuple[
        dict[str, float], ...
    ] = ()  # from rest to where the arms may go limp, by the joints that move

    @property
    def on_field(self) -> bool:
        """Whether it stands on the simulator's open field, in place of at a table."""
        return self.scene == "field"

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint.name for joint in self.joints)

    @property
    def rest_pose(self) -> Floats:
        return np.array([joint.rest for joint in self.joints], dtype=float)

    @property
    def grippers(self) -> dict[str, Gripper]:
        return {side: arm.gripper for side, arm in self.arms.items() if arm.gripper}

    @property
    def gripper_columns(self) -> list[int]:
        return self.columns([joint for gripper in self.grippers.values() for joint in gripper.joints])

    def parking_poses(self) -> list[Floats]:
        return [np.array([leg.get(joint.name, joint.rest) for joint in self.joints]) for leg in self.parking]

    def coupled_limits(self) -> tuple[Floats, Floats, Floats]:
        """A row of weights for each coupling, and the least and the most that each sum may be."""
        weights = np.zeros((len(self.couplings), len(self.joints)))
        for row, coupling in zip(weights, self.couplings, strict=True):
            row[self.columns(list(coupling.weights))] = list(coupling.weights.values())
        low, high = np.array([(each.low, each.high) for each in self.couplings]).reshape(-1, 2).T
        return weights, low, high

    def holds(self, pose: Floats, side: str) -> bool:
        """Whether the measured fingers stand as far from the thumb as an object is wide."""
        gripper = self.arms[side].gripper
        if gripper is None:
            return False
        thumb, *fingers = pose[self.columns(gripper.joints)]
        # On nothing, each pair closes by twice the squeeze. One finger may miss what the others hold.
        closed = (thumb + np.array(fingers)) / gripper.squeeze
        return bool(-1 < closed.min() < 1.5 and np.abs(closed).max() < 2.5)

    @property
    def arm_joints(self) -> tuple[str, ...]:
        return tuple(name for arm in self.arms.values() for name in arm.joints)

    def columns(self, names: Sequence[str]) -> list[int]:
        """Where the named joints are in a pose of the whole robot."""
        known = self.joint_names
        if strangers := [name for name in names if name not in known]:
            raise LinkbotError(
                f"{self.name} has no joint {', '.join(strangers)}; its joints are {', '.join(known)}."
            )
        return [known.index(name) for name in names]


class Variant(Settings, frozen=True):
    """Another robot's body in a scene of its own, with joints as fast as its limits and no grippers."""

    like: str
    scene: str
    floor: float
    camera: Camera
    limits: Limits
    rest: dict[str, float]


@cache
def load_robot(name: str) -> Robot:
    """A name with a hyphen, such as icub-field, is a variant's."""
    if "-" not in name:
        return read_named("robots", name, Robot)
    variant = read_named("robots", name, Variant)
    robot = load_robot(variant.like)
    return replace(
        robot,
        name=name,
        scene=variant.scene,
        floor=variant.floor,
        camera=variant.camera,
        limits=variant.limits,
        joints=tuple(
            replace(joint, speed=variant.limits.speed, rest=variant.rest.get(joint.name, joint.rest))
            for joint in robot.joints
        ),
        arms={side: replace(arm, gripper=None) for side, arm in robot.arms.items()},
    )
