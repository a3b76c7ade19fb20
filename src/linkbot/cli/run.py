from typing import Any

import click

from linkbot.cli._stack import run_stack, stack_options


class InOrder(click.Command):
    """click gathers each repeated option by itself, which loses the order of --say among --wav."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        order = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta["order"] = [parameter.name for parameter in order if parameter.name in ("say", "wav")]
        return super().parse_args(ctx, args)


@click.command(cls=InOrder)
@stack_options()
@click.pass_context
def command(context: click.Context, /, **values: Any) -> None:
    """Run the stack: listen, look and act.

    With --say or --wav it works through them in order and exits.
    Otherwise it listens to the microphone and the keyboard until Ctrl-C.
    """
    run_stack(values | {"order": context.meta["order"]})
