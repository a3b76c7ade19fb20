from pathlib import Path

import click

from linkbot.cli._bags import motion_data, topic_option
from linkbot.values.errors import LinkbotError


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("data", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--report", type=click.Path(path_type=Path, dir_okay=False), help="Write an HTML report.")
@click.option(
    "--save-motion",
    type=click.Path(path_type=Path, file_okay=False),
    help="Motions: write each generated one to this folder, under its demonstration's name.",
)
@topic_option
@click.option(
    "--folds", type=int, help="Grammar: train anew without each of this many parts, and score on it."
)
@click.option(
    "--by-speaker", is_flag=True, help="Grammar: train anew without each speaker, and score on them."
)
def command(
    model: Path,
    data: tuple[str, ...],
    as_json: bool,
    report: Path | None,
    save_motion: Path | None,
    topic: tuple[str, ...],
    folds: int | None,
    by_speaker: bool,
) -> None:
    """Score a model.

    DATA is a corpus file for a grammar, and a demonstration folder, bags or `bells` for a motion network.
    """
    from linkbot.storage.model_file import open_model

    if (kind := open_model(model).kind) == "stick":
        from linkbot.cli import _stick

        if folds is not None or by_speaker or save_motion:
            raise LinkbotError(f"{model} holds gestures; leave out --folds, --by-speaker and --save-motion.")
        _stick.evaluate(model, data, topic, as_json, report)
    elif kind == "mtrnn":
        from linkbot.cli import _motion

        if folds is not None or by_speaker:
            raise LinkbotError(f"{model} is a motion network; --folds and --by-speaker are for a grammar.")
        _motion.evaluate(model, motion_data(data, topic), as_json, report, save_motion)
    else:
        from linkbot.cli._corpus import eval_corpus

        if save_motion or topic or len(data) > 1:
            raise LinkbotError(
                f"{model} is a grammar; give it one corpus file, and no --save-motion or --topic."
            )
        eval_corpus(model, Path(data[0]), as_json, report, folds, by_speaker)
