from pathlib import Path

import click


@click.command()
@click.argument("model", default="")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the models to this folder, to copy to a machine without a network.",
)
def command(model: str, out: Path | None) -> None:
    """Download the speech model and the household grammar's word encoder, so that linkbot can run offline.

    MODEL is a size of Whisper (tiny.en, base.en, small.en; default base.en), a folder made by --out, or one
    with Whisper's model.safetensors and tokenizer.json. Prints the folder that holds the speech model.
    """
    from linkbot.grammar.frames.encoder_store import FOLDER, fetch_encoder
    from linkbot.speech.recognisers import load_recogniser
    from linkbot.speech.whisper.store import fetch

    folder = fetch(model, out)
    load_recogniser("whisper", [], str(folder))  # proves that it runs, and compiles what it needs
    given = Path(model).expanduser()
    if not (model and given.is_dir()):
        fetch_encoder(copy_into=out)
    elif (given / FOLDER).is_dir():  # a folder is given where there may be no network
        fetch_encoder(given / FOLDER, out)
    click.echo(folder)
