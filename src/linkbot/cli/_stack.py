"""What the commands that start the stack share."""

import sys
from collections.abc import Callable, Collection
from typing import Any

import click

from linkbot.stack.options import make_options, user_options


def stack_options(leave_out: Collection[str] = (), only: Collection[str] = ()) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for option in reversed(user_options()):
            if option.name not in leave_out and (option.name in only or not only):
                function = click.option(
                    "--" + option.name.replace("_", "-"),
                    help=option.help + (" Repeats." if option.repeats else ""),
                    type=click.Choice(option.choices, case_sensitive=False) if option.choices else None,
                    default=option.default,
                    show_default=bool(option.default),
                    is_flag=isinstance(option.default, bool),
                    multiple=option.repeats,
                )(function)
        return function

    return decorate


def run_stack(values: dict[str, Any]) -> None:
    from linkbot.nodes.running import run_graph

    sys.exit(run_graph(make_options(values)))
