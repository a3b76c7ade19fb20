from pathlib import Path

import click


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every episode.")
@click.option("--report", type=click.Path(path_type=Path, dir_okay=False), help="Write an HTML report.")
@click.option(
    "--save-motion",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write each generated motion to this folder, under its demonstration's name.",
)
def command(model: Path, data: str, as_json: bool, report: Path | None, save_motion: Path | None) -> None:
    """Score a model.

    DATA is a demonstration folder or `bells`.
    """
    from linkbot.cli import _motion

    _motion.evaluate(model, data, as_json, report, save_motion)
