"""The graph as a `ros2 launch` description."""

from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from linkbot.nodes.naoqi_driver import driver_actions
from linkbot.nodes.plan import LONGEST_WIND_DOWN, MOST_RESTARTS, Process, RunPlan
from linkbot.stack.options import Option, make_options, user_options

_SEPARATOR = ";"


def describe_launch(**defaults: str) -> LaunchDescription:
    arguments = [_argument(option, defaults.get(option.name)) for option in user_options()]
    text = "With backend:=naoqi, also start naoqi_driver."
    driver = DeclareLaunchArgument(
        "driver", default_value="true", description=text, choices=["true", "false"]
    )
    return LaunchDescription([*arguments, driver, OpaqueFunction(function=_nodes)])


def _argument(option: Option, default: str | None) -> DeclareLaunchArgument:
    text = option.help + (f" Part several with '{_SEPARATOR}'." if option.repeats else "")
    if default is None:
        default = "" if option.repeats else str(option.default).lower()
    return DeclareLaunchArgument(
        option.name, default_value=default, description=text, choices=option.choices or None
    )


def _nodes(context: LaunchContext) -> list[Any]:
    values: dict[str, Any] = {"launched": True}
    for option in user_options():
        text = context.launch_configurations[option.name]
        values[option.name] = (
            [part.strip() for part in text.split(_SEPARATOR) if part.strip()] if option.repeats else text
        )
    options = make_options(values)
    plan = RunPlan(options)
    driver = driver_actions(options, plan.folder) if context.launch_configurations["driver"] == "true" else []
    return [*driver, *launch_actions(plan)]


def launch_actions(plan: RunPlan) -> list[Any]:
    nodes = [_node(plan, process) for process in plan.processes]
    return [*nodes, RegisterEventHandler(OnShutdown(on_shutdown=lambda event, context: plan.close()))]


def _node(plan: RunPlan, process: Process) -> Node:
    def on_exit(event: Any, context: LaunchContext) -> Shutdown | None:
        ends_run = process.ends_run(event.returncode)
        return Shutdown(reason=f"{process.name} ended") if ends_run and not context.is_shutdown else None

    return Node(
        executable=process.command[0],
        arguments=process.command[1:],
        exec_name=process.name,
        name=process.name,
        namespace=plan.namespace,
        parameters=[str(plan.parameters)],
        remappings=list(plan.remappings.items()),
        sigterm_timeout=str(LONGEST_WIND_DOWN + 4),
        additional_env=process.environment,
        output="screen",
        respawn=process.restarts,
        respawn_delay=0.2,
        respawn_max_retries=MOST_RESTARTS,
        on_exit=on_exit,
    )
