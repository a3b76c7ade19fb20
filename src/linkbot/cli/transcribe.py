from pathlib import Path

import click

from linkbot.values.errors import LinkbotError
from linkbot.values.words import split_words


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--words", metavar="A,B,C", help="Accept only these words or phrases. Default: any English.")
@click.option("--speech", type=click.Choice(["whisper", "vosk"]), default="whisper", show_default=True)
@click.option("--speech-model", default="", metavar="NAME", help="A size such as tiny.en, or a folder.")
def command(files: tuple[Path, ...], words: str | None, speech: str, speech_model: str) -> None:
    """Print what is said in audio files.

    One lower-case line for each file; empty where nothing was accepted. A file that cannot be read
    also gives an empty line, with a message on standard error and a failing exit status.
    """
    from linkbot.speech.audio import read_audio
    from linkbot.speech.files import transcribe
    from linkbot.speech.recognisers import load_recogniser

    phrases = [phrase for part in (words or "").replace(";", ",").split(",") if (phrase := split_words(part))]
    if words is not None and not phrases:
        raise LinkbotError("--words holds no word; list some with commas between them, or leave it out.")
    recogniser, failed = None, False
    for file in files:
        try:
            samples = read_audio(file)
        except LinkbotError as error:
            click.echo()
            click.echo(f"Error: {error}", err=True)
            failed = True
            continue
        recogniser = recogniser or load_recogniser(speech, phrases, speech_model, answers=())
        click.echo(transcribe(recogniser, samples, open_vocabulary=not phrases))
    if failed:
        raise SystemExit(1)
