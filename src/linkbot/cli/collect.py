from typing import Any

import click

from linkbot.cli._stack import run_stack, stack_options


@click.command()
@click.option("--out", required=True, metavar="FILE", help="The corpus file to add to.")
@click.option(
    "--speaker", required=True, metavar="NAME", help="Who speaks. A known name goes on where it left off."
)
@click.option("--actions", default="", metavar="FILE", help="The actions to show, one meaning a line.")
@stack_options(leave_out=("frozen", "profile", "video"))
def command(out: str, speaker: str, actions: str, **values: Any) -> None:
    """Show actions, and save a speaker's commands as a corpus.

    Every speaker gets the same list: by default 5 single and 33 double actions on the objects in view.
    The robot is an iCub unless --robot says otherwise.
    """
    if not speaker.split():
        raise click.BadParameter("give a name or a number.", param_hint="--speaker")
    if click.get_current_context().get_parameter_source("robot") == click.core.ParameterSource.DEFAULT:
        values["robot"] = "icub"
    collection = {"collect": out, "collect_speaker": " ".join(speaker.split()), "collect_actions": actions}
    run_stack(values | collection | {"frozen": True})
