"""A team's own navigation, driven by linkbot's household commands.

linkbot run --backend none --model models/household.safetensors &
python examples/navigation.py
"""

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from std_msgs.msg import Empty, String

from linkbot.messages import decode
from linkbot.values.meaning import parse_meaning

ROOMS = {"kitchen": (4.0, 1.5), "bedroom": (-2.0, 3.0), "living room": (0.0, 0.0)}  # metres on your map
GOALS = {f"{word} the {room}": place for room, place in ROOMS.items() for word in ("to", "into")}


class Navigation(Node):
    def __init__(self) -> None:
        super().__init__("household_navigation")
        self.goal = self.create_publisher(PoseStamped, "/goal_pose", 10)
        self.halt = self.create_publisher(Empty, "/halt", 10)
        self.say = self.create_publisher(String, "/linkbot/say", 10)
        self.create_subscription(String, "/linkbot/meaning", self.on_meaning, 10)
        self.create_subscription(DiagnosticArray, "/linkbot/events", self.on_event, 100)

    def on_meaning(self, message: String) -> None:
        # The later frames are for when the robot has arrived.
        frame = parse_meaning(message.data).predicates[0]
        if frame.name != "Motion":
            return
        roles = dict(zip(frame.roles, frame.arguments, strict=True))
        if roles.get("Theme") == "you":
            del roles["Theme"]
        # Act only on what you understand in full: another role, such as Path, changes the command.
        if list(roles) != ["Goal"] or roles["Goal"] not in GOALS:
            self.say.publish(String(data="I do not know the way there."))
            return
        goal = PoseStamped()
        goal.header.frame_id, goal.header.stamp = "map", self.get_clock().now().to_msg()
        goal.pose.position.x, goal.pose.position.y = GOALS[roles["Goal"]]
        self.goal.publish(goal)

    def on_event(self, message: DiagnosticArray) -> None:
        if decode.event(message).kind == "stopped":
            self.halt.publish(Empty())


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(Navigation())
