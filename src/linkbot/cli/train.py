from pathlib import Path

import click

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("data")
@click.option("--out", required=True, type=_FILE, help="The model file to write.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
@click.option("--add-to", type=_FILE, help="Start from this model, and keep what it knows.")
@click.option(
    "--preset",
    type=click.Choice(["tuned", "paper"]),
    default="tuned",
    show_default=True,
    help="'paper' is the protocol of Yamada et al., and takes hours.",
)
@click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Change a setting. Repeats.")
def command(
    data: str, out: Path, seed: int, add_to: Path | None, preset: str, assignments: tuple[str, ...]
) -> None:
    """Train a model.

    DATA is a demonstration folder, `bells`, or one of the paper's sets: `bells-144`, `bells-72`, `bells-48`.
    """
    from linkbot.cli import _motion

    _motion.train(data, out, seed, preset, assignments, add_to)
