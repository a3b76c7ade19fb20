"""Our values from ROS messages. Only fields are read, so messages from a bag serve as well as live ones."""

import colorsys
from typing import Any

import numpy as np

from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.health import Health, Level
from linkbot.values.scene import Point, Scene, SceneObject
from linkbot.values.sensing import Depth, Joints, JointTarget, Picture, Wrench
from linkbot.values.stick import StickReading

# An event's objects are keys with this prefix; the bare prefix marks that it has a list at all.
OBJECTS = "objects."
# Each encoding's bytes for one pixel, and where red, green and blue are among them.
_PIXELS = {
    "rgb8": (3, np.s_[:]),
    "bgr8": (3, np.s_[::-1]),
    "rgba8": (4, np.s_[:3]),
    "bgra8": (4, np.s_[2::-1]),
}
# Each depth encoding's type of number, and the metres in one of its units.
_DEPTHS = {"16UC1": ("u2", 0.001), "32FC1": ("f4", 1.0)}
MAX_IMAGE_SIDE = 8192
_CYLINDER = 3  # a marker's type


def seconds(time: Any) -> float:
    return float(time.sec + time.nanosec * 1e-9)


def clock(message: Any) -> float:
    return seconds(message.clock)


def text(message: Any) -> str:
    return str(message.data)


def audio(message: Any) -> np.ndarray:
    return np.asarray(message.data, dtype=np.int16)


def joints(message: Any) -> Joints:
    return Joints(seconds(message.header.stamp), tuple(message.name), np.array(message.position, dtype=float))


def joy(message: Any) -> StickReading:
    axes = np.array(message.axes, dtype=float)
    return StickReading(seconds(message.header.stamp), axes, tuple(map(int, message.buttons)))


def picture(message: Any) -> Picture:
    if message.encoding not in _PIXELS:
        raise LinkbotError(f"The camera sends '{message.encoding}'; set it to one of {', '.join(_PIXELS)}.")
    size, colours = _PIXELS[message.encoding]
    return Picture(seconds(message.header.stamp), np.ascontiguousarray(_pixels(message, size)[..., colours]))


def depth(message: Any) -> Depth:
    if message.encoding not in _DEPTHS:
        raise LinkbotError(f"The depth camera sends '{message.encoding}'; set it to {' or '.join(_DEPTHS)}.")
    kind, unit = _DEPTHS[message.encoding]
    number = np.dtype(kind).newbyteorder(">" if message.is_bigendian else "<")
    units = np.ascontiguousarray(_pixels(message, number.itemsize)).view(number)[..., 0].astype(np.float32)
    return Depth(seconds(message.header.stamp), np.nan_to_num(units, posinf=0, neginf=0) * np.float32(unit))


def wrench(message: Any) -> Wrench:
    force, torque = (np.array([v.x, v.y, v.z]) for v in (message.wrench.force, message.wrench.torque))
    if not np.isfinite([force, torque]).all():
        raise LinkbotError("A force sensor sends a value that is not a number; check its driver.")
    return Wrench(seconds(message.header.stamp), force, torque)


def _pixels(message: Any, size: int) -> np.ndarray:
    """An image's rows and columns, with `size` bytes for each pixel."""
    width, height, step = message.width, message.height, message.step
    if not 0 < min(width, height) <= max(width, height) <= MAX_IMAGE_SIDE:
        raise LinkbotError(
            f"The camera sends {width} x {height} pixels; each side must be 1 to {MAX_IMAGE_SIDE}."
        )
    if step < width * size or len(message.data) < height * step:
        raise LinkbotError(
            "An image has fewer bytes than its width, height and step need; check the camera's driver."
        )
    rows = np.frombuffer(message.data, np.uint8, height * step).reshape(height, step)
    return rows[:, : width * size].reshape(height, width, size)


def joint_target(message: Any) -> JointTarget:
    names, points = tuple(message.joint_names), message.points
    if not points or any(len(point.positions) != len(names) for point in points):
        raise LinkbotError("A joint target needs points, each with one position for every joint name.")
    times = np.array([seconds(point.time_from_start) for point in points])
    motion = Motion(names, times, np.array([point.positions for point in points], dtype=float))
    owner, _, instruction = message.header.frame_id.partition("#")
    final = len(points[-1].velocities) > 0 and not any(points[-1].velocities)
    return JointTarget(seconds(message.header.stamp), _number(instruction), owner, motion, final)


def event(message: Any) -> Event:
    if len(message.status) != 1:
        raise LinkbotError("An event needs exactly one status.")
    status = message.status[0]
    values = {pair.key: pair.value for pair in status.values}
    instruction = _number(values.pop("instruction", ""))
    objects = None
    if values.pop(OBJECTS, None) is not None:
        keys = [key for key in values if key.startswith(OBJECTS)]
        objects = {key.removeprefix(OBJECTS): _point(values.pop(key)) for key in keys}
    return Event(seconds(message.header.stamp), status.name, instruction, values, objects)


def health(message: Any) -> list[Health]:
    stamp = seconds(message.header.stamp)
    return [Health(stamp, status.name, _level(status.level), status.message) for status in message.status]


def scene(message: Any) -> Scene:
    if not message.markers:
        raise LinkbotError("A scene needs a first marker that carries its stamp.")
    stamp, *things = message.markers
    return Scene(seconds(stamp.header.stamp), tuple(map(_scene_object, things)))


def _scene_object(marker: Any) -> SceneObject:
    colour, _, place = marker.ns.partition("/")
    hue = 360 * colorsys.rgb_to_hsv(marker.color.r, marker.color.g, marker.color.b)[0]
    at = marker.pose.position
    size = (marker.scale.x / 2, marker.scale.z) if marker.type == _CYLINDER else None
    return SceneObject(marker.text, colour, hue, (at.x, at.y, at.z), place, size, clutter=marker.color.a < 1)


def _number(digits: str) -> int:
    return int(digits) if digits.isdecimal() and len(digits) < 19 else 0


def _point(numbers: str) -> Point:
    try:
        x, y, z = map(float, numbers.split())
    except ValueError as error:
        raise LinkbotError(f"An event places an object at '{numbers[:40]}', not at three numbers.") from error
    return x, y, z


def _level(level: bytes | int) -> Level:
    return Level(min(level[0] if isinstance(level, bytes) else level, Level.STALE))
