"""The example of a team's own navigation, beside a live stack that has no bridge."""

import os
import subprocess
import sys
from pathlib import Path

from geometry_msgs.msg import PoseStamped
from std_msgs.msg import Empty

from linkbot.nodes.client import wait_for
from linkbot.values.paths import MODELS

EXAMPLE = Path(__file__).parents[2] / "examples" / "navigation.py"


def test_a_teams_navigation_gets_its_goal_and_the_stop(live):
    _, client = live("--backend", "none", "--speech", "off", "--model", str(MODELS / "household.safetensors"))
    goals, halts, node = [], [], client.node
    node.create_subscription(PoseStamped, "/goal_pose", goals.append, 10)
    node.create_subscription(Empty, "/halt", halts.append, 10)
    # As from a team's own shell, without the stack's settings for DDS.
    plain = {name: value for name, value in os.environ.items() if "DDS" not in name and "RTPS" not in name}
    example = subprocess.Popen([sys.executable, EXAMPLE], env=plain)
    try:
        wait_for(lambda: node.count_subscribers("meaning") and node.count_publishers("/halt"), "the example")
        assert client.say("don't go to the bedroom")[1].kind == "refused"
        client.say("can you go to the kitchen and find my keys", until=["meaning"])
        wait_for(lambda: goals, "a goal", 10)
        client.say("stop")
        wait_for(lambda: halts, "a halt", 10)
    finally:
        example.kill()  # rclpy can miss a SIGTERM
        example.wait()
    assert [(goal.pose.position.x, goal.pose.position.y) for goal in goals] == [(4.0, 1.5)]
    assert "bridge" not in node.get_node_names()
