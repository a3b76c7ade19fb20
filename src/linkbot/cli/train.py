from pathlib import Path

import click

from linkbot.cli._bags import motion_data, topic_option
from linkbot.values.errors import LinkbotError

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("--out", required=True, type=_FILE, help="The model file to write.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
@click.option(
    "--preset",
    type=click.Choice(["tuned", "paper"]),
    default="tuned",
    show_default=True,
    help="'paper' is the paper's own method. For motions it takes hours.",
)
@click.option("--add-to", type=_FILE, help="Motions: start from this model, and keep what it knows.")
@click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Motions: change a setting. Repeats."
)
@click.option(
    "--imagine",
    "wishes",
    multiple=True,
    metavar="SENTENCE",
    help='Motions: also learn one never shown, as "throw left" or "throw fast = throw x3". Repeats.',
)
@click.option(
    "--stick", type=click.Choice(["pad", "force"]), help="Learn gestures on such a stick, from takes or bags."
)
@topic_option
def command(
    data: tuple[str, ...],
    out: Path,
    seed: int,
    preset: str,
    add_to: Path | None,
    assignments: tuple[str, ...],
    wishes: tuple[str, ...],
    stick: str | None,
    topic: tuple[str, ...],
) -> None:
    """Train a model.

    A corpus file or a HuRIC folder as DATA gives a grammar. A demonstration folder, bags, `bells`, or one of
    the paper's sets (`bells-144`, `bells-72`, `bells-48`) gives a motion network.
    """
    if stick:
        from linkbot.cli import _stick

        if add_to or assignments or wishes or preset != "tuned":
            raise LinkbotError("Beside --out, gestures take only --seed and --topic; leave the rest out.")
        _stick.train(data, stick, topic, out, seed)
        return
    source = motion_data(data, topic)
    if isinstance(source, str) and _is_corpus(Path(source)):
        from linkbot.cli._corpus import train_corpus

        if add_to or assignments or wishes:
            raise LinkbotError(
                f"{source} is a corpus, and --imagine, --add-to and --set are for motions; leave them out."
            )
        train_corpus(Path(source), out, seed, preset)
    else:
        from linkbot.cli import _motion

        _motion.train(source, out, seed, preset, assignments, add_to, wishes)


def _is_corpus(path: Path) -> bool:
    from linkbot.storage.huric import is_huric

    if path.is_dir():
        return not (path / "demos.csv").exists() and is_huric(path)
    return path.suffix.lower() == ".txt" or (path.is_file() and path.name.lower() != "demos.csv")
