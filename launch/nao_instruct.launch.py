"""Speak to a NAO. `--show-args` lists the options."""

from launch import LaunchDescription
from linkbot.nodes.launching import describe_launch


def generate_launch_description() -> LaunchDescription:
    return describe_launch(robot="nao")
