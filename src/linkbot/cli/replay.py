import contextlib
import sys
from typing import Any

import click

from linkbot.evaluation.replay.request import Job, replay_arguments


def _options(function: Any) -> Any:
    for option in reversed(replay_arguments()):
        function = click.option(
            "--" + option.name.replace("_", "-"),
            help=option.help + " Repeats." * option.repeats,
            default=option.default,
            is_flag=isinstance(option.default, bool),
            multiple=option.repeats,
        )(function)
    return function


@click.command()
@click.argument("bag")
@_options
@click.option("--live", is_flag=True, help="Go through the live graph, as replay.launch.py does.")
def command(live: bool, **values: Any) -> None:
    """Run a recording through the stack, and score it.

    The robot is always the built-in simulator. Exits with status 1 on a regression.
    """
    from linkbot.evaluation.replay.job import hand_over, open_recording
    from linkbot.evaluation.replay.runner import replay_in_lockstep
    from linkbot.evaluation.replay.verdict import announce, check_job, judge

    job = Job(**values)
    with contextlib.closing(open_recording(job)) as recording:
        check_job(job, recording)
        if live:
            from linkbot.nodes.running import run_graph

            sys.exit(run_graph(hand_over(job, recording)))
        verdict = judge(job, recording, replay_in_lockstep(recording))
    announce(job, verdict)
    sys.exit(1 if verdict.regressions else 0)
