"""Every topic of the graph: its message type, its codec and how it is delivered."""

from dataclasses import dataclass
from typing import Literal

_EVENT = "diagnostic_msgs/DiagnosticArray"
_JOINTS = "sensor_msgs/JointState"
_TEXT = "std_msgs/String"


@dataclass(frozen=True)
class Topic:
    type: str
    codec: str  # the function of this name in `encode` and in `decode`
    # sensor: read as best effort, from either kind of publisher. state: a late reader gets the last one.
    delivery: Literal["reliable", "sensor", "state"] = "reliable"
    depth: int = 100
    joined: bool = False  # a node is not ready until this topic has both a writer and a reader


TOPICS = {
    "audio": Topic("std_msgs/Int16MultiArray", "audio", "sensor", depth=2000),
    "image": Topic("sensor_msgs/Image", "picture", "sensor", depth=1),
    "joint_states": Topic(_JOINTS, "joints", "sensor", depth=5),
    "joy": Topic("sensor_msgs/Joy", "joy", "sensor", depth=5),
    "wrench": Topic("geometry_msgs/WrenchStamped", "wrench", "sensor", depth=1),
    "depth": Topic("sensor_msgs/Image", "depth", "sensor", depth=1),
    "left_wrench": Topic("geometry_msgs/WrenchStamped", "wrench", "sensor", depth=5),
    "right_wrench": Topic("geometry_msgs/WrenchStamped", "wrench", "sensor", depth=5),
    "heard": Topic(_TEXT, "text"),
    "meaning": Topic(_TEXT, "text"),
    "say": Topic(_TEXT, "text", joined=True),
    "events": Topic(_EVENT, "event", depth=1000, joined=True),
    "scene": Topic("visualization_msgs/MarkerArray", "scene", depth=1, joined=True),
    "diagnostics": Topic(_EVENT, "health"),
    "clock": Topic("rosgraph_msgs/Clock", "clock", "sensor", depth=1),
    # Internal
    "utterance": Topic(_EVENT, "event", joined=True),
    "partial": Topic(_TEXT, "text"),
    "microphone": Topic("std_msgs/Int16MultiArray", "audio", "sensor", depth=2000),  # only while recorded
    "listening": Topic(_EVENT, "event"),
    "speaking": Topic(_EVENT, "event", "state"),
    "vocabulary": Topic(_TEXT, "text", "state", depth=1),
    "dialogue": Topic(_EVENT, "event", "state"),
    "instruction": Topic(_EVENT, "event", joined=True),
    "outcome": Topic(_EVENT, "event", joined=True),
    "joint_target": Topic("trajectory_msgs/JointTrajectory", "joint_target", joined=True),
    "demonstration": Topic("trajectory_msgs/JointTrajectory", "joint_target"),
    "imagined": Topic("trajectory_msgs/JointTrajectory", "joint_target"),  # for drawing only
    "stick_order": Topic(_EVENT, "event", joined=True),
    "stick_state": Topic(_EVENT, "event", "state"),
    "stick_take": Topic("trajectory_msgs/JointTrajectory", "joint_target", joined=True),
    "joint_commands": Topic(_JOINTS, "joints", "sensor"),
    "latch": Topic(_EVENT, "event", joined=True),
    "arm": Topic(_EVENT, "event", joined=True),
    "lessons": Topic(_TEXT, "text", "state", depth=1),
    "object_lesson": Topic(_EVENT, "event"),
    "object_memory": Topic(_EVENT, "event", "state"),
    # Internal, for the built-in simulator
    "arrange": Topic(_TEXT, "text"),
    "arrangement": Topic(_TEXT, "text", "state", depth=1),
    "restage": Topic("visualization_msgs/MarkerArray", "scene"),
    "guide": Topic(_JOINTS, "joints"),
    "field": Topic(_TEXT, "text"),  # hide, show or move the goal
    "world": Topic(_JOINTS, "joints", "sensor", depth=1),
}
