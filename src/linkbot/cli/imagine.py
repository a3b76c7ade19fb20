from pathlib import Path

import click


@click.command()
@click.argument("sentence")
@click.option("--scene", default="", help="The objects from the robot's left to its right, as red,green.")
@click.option("--out", type=click.Path(path_type=Path), help="Write the motion as an episode file.")
@click.option("--robot", type=click.Choice(["nao", "icub", "icub-field"]), default="nao", show_default=True)
@click.option("--core", type=click.Choice(["auto", "mtrnn", "esn"]), default="auto", show_default=True)
@click.option("--model", multiple=True, help="A model file to use in place of the shipped one. Repeats.")
@click.option("--profile", default="default", show_default=True, help="Whose lessons to use.")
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
