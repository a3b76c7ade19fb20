"""A replay through the live graph, as a `ros2 launch` description."""

from typing import Any

import msgspec
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessExit, OnShutdown

from launch import LaunchContext, LaunchDescription
from linkbot.evaluation.replay.job import hand_over, open_recording
from linkbot.evaluation.replay.request import Job, replay_arguments
from linkbot.evaluation.replay.verdict import check_job
from linkbot.nodes.launching import launch_actions
from linkbot.nodes.plan import RunPlan
from linkbot.values.errors import LinkbotError


def describe_replay() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            option.name,
            default_value="" if option.repeats else str(option.default).lower(),
            description=option.help + " Part several with ';'." * option.repeats,
        )
        for option in replay_arguments()
    ]
    bag = DeclareLaunchArgument("bag", description="The recording to replay.")
    return LaunchDescription([bag, *arguments, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Any]:
    values: dict[str, Any] = {"bag": context.launch_configurations["bag"]}
    for option in replay_arguments():
        text = context.launch_configurations[option.name]
        values[option.name] = list(filter(None, map(str.strip, text.split(";")))) if option.repeats else text
    job = msgspec.convert(values, Job, strict=False)
    recording = open_recording(job)
    check_job(job, recording)
    plan = RunPlan(hand_over(job, recording))

    def on_exit(event: Any, context: LaunchContext) -> None:
        # `ros2 launch` ends with status 0 whatever its nodes return, unless a handler raises.
        if event.returncode and event.process_name.startswith("player"):
            raise LinkbotError("The replay did not pass.")

    return [
        *launch_actions(plan),
        RegisterEventHandler(OnProcessExit(on_exit=on_exit)),
        RegisterEventHandler(OnShutdown(on_shutdown=lambda event, context: recording.close())),
    ]
