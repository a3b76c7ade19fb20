import sys
from typing import Any

import click

from linkbot.cli._stack import stack_options
from linkbot.stack.options import make_options, user_options

_CHECKED = {"robot", "backend", "address", "discovery", "core", "model", "profile"}
_CHECKED |= {"speech", "speech_model", "microphone"}


@click.command()
@stack_options(leave_out={option.name for option in user_options()} - _CHECKED)
def command(**values: Any) -> None:
    """Check the set-up and the robot link, and say how to mend each fault.

    The robot is only read: it neither moves nor wakes. The exit status is 1 if there is a fault.
    """
    from linkbot.nodes.doctor import examine

    faulty = False
    for finding in examine(make_options(values | {"headless": True})):
        click.echo(finding)
        faulty |= finding.level == "fault"
    sys.exit(faulty)
