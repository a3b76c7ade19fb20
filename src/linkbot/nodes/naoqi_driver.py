"""Starts naoqi_driver2 from a launch file."""

import json
import os
from pathlib import Path
from typing import Any

from linkbot.backends.qi_address import read_address
from linkbot.nodes.plan import discovery_environment
from linkbot.stack.graph import local_nodes
from linkbot.stack.options import Options
from linkbot.values.errors import LinkbotError


def driver_actions(options: Options, folder: Path) -> list[Any]:
    """They must come before the bridge's. `folder` is private, and lasts as long as the launch."""
    if options.backend != "naoqi" or "bridge" not in local_nodes(options):
        return []
    from ament_index_python.packages import PackageNotFoundError, get_package_prefix
    from launch.actions import SetEnvironmentVariable
    from launch_ros.actions import Node

    from linkbot.backends.naoqi import DRIVER_STARTING

    parameters = write_driver_parameters(options, folder)
    try:
        get_package_prefix("naoqi_driver")
    except PackageNotFoundError as error:
        raise LinkbotError(
            "The package naoqi_driver is missing; source its workspace, or give driver:=false if it runs "
            "elsewhere, or backend:=qi."
        ) from error
    driver = Node(
        package="naoqi_driver",
        executable="naoqi_driver_node",
        parameters=[str(parameters)],
        # Whoever finds the driver can make the robot walk, and can read its parameters.
        additional_env=discovery_environment(options.discovery),
        output="screen",
        respawn=True,
        respawn_delay=2.0,
    )
    return [SetEnvironmentVariable(DRIVER_STARTING, "1"), driver]


def write_driver_parameters(options: Options, folder: Path) -> Path:
    """In a file, since the driver's own launch file would put the password in the process list."""
    address = read_address(options.address)
    values: dict[str, object] = {"nao_ip": address.host, "nao_port": address.port}
    if address.password and options.discovery != "local":
        raise LinkbotError(
            "naoqi_driver shows its password to the whole subnet as a parameter; "
            "use discovery:=local, or backend:=qi."
        )
    if address.password:
        values |= {"user": address.user, "password": address.password}
    if url := os.environ.get("LINKBOT_QI_LISTEN_URL"):
        values["qi_listen_url"] = url
    file = folder / "naoqi_driver.yaml"
    file.touch(mode=0o600)
    # JSON is YAML with every text quoted, so a password such as 1234 stays text.
    file.write_text(json.dumps({"/**": {"ros__parameters": values}}, ensure_ascii=False), encoding="utf-8")
    return file
