"""Replay a bag through the live graph, on the simulator and its time. `--show-args` lists the options."""

from launch import LaunchDescription
from linkbot.nodes.replay_launching import describe_replay


def generate_launch_description() -> LaunchDescription:
    return describe_replay()
