from pathlib import Path

import click

from linkbot.cli._stack import stack_options


@click.command()
@click.argument("sentence")
@click.option("--scene", default="", help="The objects from the robot's left to its right, as red,green.")
@click.option("--out", type=click.Path(path_type=Path), help="Write the motion as an episode file.")
@stack_options(only=["robot", "core", "model", "profile"])
def command(sentence: str, out: Path | None, **values: object) -> None:
    """Show the motion that a sentence would bring, without moving."""
    from linkbot.stack.imagining import imagine, sketch
    from linkbot.stack.options import make_options
    from linkbot.storage.demonstrations import write_episode

    episode = imagine(sentence, make_options(values))
    if out:
        write_episode(out, episode)
    else:
        click.echo(sketch(episode))
