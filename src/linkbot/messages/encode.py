"""ROS messages from our values. Needs the message packages, but no running ROS."""

import array
import colorsys

import numpy as np
from builtin_interfaces.msg import Duration, Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState, Joy
from std_msgs.msg import Header, Int16MultiArray, String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from visualization_msgs.msg import Marker, MarkerArray

from linkbot.messages.decode import OBJECTS
from linkbot.values.event import Event
from linkbot.values.health import Health
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import Depth, Joints, JointTarget, Picture, Wrench
from linkbot.values.stick import StickReading

ROBOT_FRAME = "base_link"
_MARKER_SIZE = 0.05


def clock(time: float) -> Clock:
    return Clock(clock=Time(**_split(time)))


def text(value: str) -> String:
    return String(data=_sendable(value))


def audio(samples: np.ndarray) -> Int16MultiArray:
    return Int16MultiArray(data=array.array("h", samples.tobytes()))


def joints(value: Joints) -> JointState:
    return JointState(header=_header(value.stamp), name=value.names, position=_doubles(value.angles))


def joy(value: StickReading) -> Joy:
    return Joy(header=_header(value.stamp), axes=array.array("f", value.axes), buttons=value.buttons)


def picture(value: Picture) -> Image:
    height, width, _ = value.rgb.shape
    data = array.array("B", value.rgb.tobytes())
    return Image(
        header=_header(value.stamp), height=height, width=width, encoding="rgb8", step=3 * width, data=data
    )


def depth(value: Depth) -> Image:
    height, width = value.metres.shape
    data = array.array("B", value.metres.astype("<f4").tobytes())
    return Image(
        header=_header(value.stamp), height=height, width=width, encoding="32FC1", step=4 * width, data=data
    )


def wrench(value: Wrench) -> WrenchStamped:
    message = WrenchStamped(header=_header(value.stamp))
    force, torque = message.wrench.force, message.wrench.torque
    force.x, force.y, force.z = value.force.tolist()
    torque.x, torque.y, torque.z = value.torque.tolist()
    return message


def joint_target(value: JointTarget) -> JointTrajectory:
    points = [
        JointTrajectoryPoint(positions=_doubles(pose), time_from_start=Duration(**_split(time)))
        for time, pose in zip(value.motion.times, value.motion.poses, strict=True)
    ]
    if value.final:
        points[-1].velocities = [0.0] * len(value.motion.joints)
    header = _header(value.stamp, f"{value.owner}#{value.instruction}")
    return JointTrajectory(header=header, joint_names=value.motion.joints, points=points)


def event(value: Event) -> DiagnosticArray:
    values = {"instruction": str(value.instruction), **value.fields}
    if value.objects is not None:
        values[OBJECTS] = str(len(value.objects))
        values |= {OBJECTS + name: "{:.4f} {:.4f} {:.4f}".format(*at) for name, at in value.objects.items()}
    pairs = [KeyValue(key=key, value=_sendable(content)) for key, content in values.items()]
    return DiagnosticArray(
        header=_header(value.stamp), status=[DiagnosticStatus(name=value.kind, values=pairs)]
    )


def health(values: list[Health]) -> DiagnosticArray:
    status = [
        DiagnosticStatus(level=bytes([one.level]), name=one.node, message=one.message) for one in values
    ]
    return DiagnosticArray(header=_header(values[0].stamp), status=status)


def scene(value: Scene) -> MarkerArray:
    """The first marker clears the last scene from a viewer, and stamps an empty one."""
    header = _header(value.stamp, ROBOT_FRAME)
    things = [_marker(header, number, thing) for number, thing in enumerate(value.objects, 1)]
    return MarkerArray(markers=[Marker(header=header, action=Marker.DELETEALL), *things])


def _marker(header: Header, number: int, thing: SceneObject) -> Marker:
    marker = Marker(
        header=header, ns=f"{thing.colour}/{thing.place}", id=number, type=Marker.SPHERE, text=thing.name
    )
    marker.pose.position.x, marker.pose.position.y, marker.pose.position.z = map(float, thing.position)
    marker.scale.x = marker.scale.y = marker.scale.z = _MARKER_SIZE
    if thing.size:
        marker.type, marker.scale.z = Marker.CYLINDER, float(thing.size[1])
        marker.scale.x = marker.scale.y = 2.0 * thing.size[0]
    marker.color.r, marker.color.g, marker.color.b = colorsys.hsv_to_rgb(thing.hue / 360, 1.0, 1.0)
    marker.color.a = 0.5 if thing.clutter else 1.0
    return marker


def _sendable(value: str) -> str:
    """DDS ends a string at a NUL, which would drop the rest of a sentence in silence."""
    return value.replace("\0", " ").encode(errors="replace").decode()


def _header(stamp: float, frame: str = "") -> Header:
    return Header(stamp=Time(**_split(stamp)), frame_id=frame)


def _split(time: float) -> dict[str, int]:
    whole, fraction = divmod(time, 1)
    return {"sec": int(whole), "nanosec": int(fraction * 1e9)}


def _doubles(values: np.ndarray) -> "array.array[float]":
    return array.array("d", np.asarray(values, dtype=float).tobytes())
