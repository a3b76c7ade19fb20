from pathlib import Path

import click

from linkbot.cli._lines import input_lines, open_grammar
from linkbot.values.errors import LinkbotError
from linkbot.values.meaning import parse_meaning


@click.command("phrase")
@click.argument("model", type=click.Path(path_type=Path))
@click.option(
    "--form",
    type=click.Choice(["canonical", "noncanonical"]),
    help="The word order. By default it is canonical, or else whichever the model can say.",
)
def command(model: Path, form: str | None) -> None:
    """Turn meanings on standard input into sentences.

    Prints one line for each: a sentence that parses back to the meaning, or `?` if there is none.
    """
    grammar = open_grammar(model)
    from linkbot.grammar.model import FORMS

    failed = False
    for number, line in input_lines():
        words = None
        try:
            if line:
                meaning = parse_meaning(line)
                words = next(
                    filter(None, (grammar.phrase(meaning, f) for f in FORMS if form in (f, None))), None
                )
        except LinkbotError as error:
            click.echo(f"Error: Line {number} of the input: {error}", err=True)
            failed = True
        click.echo(" ".join(words) if words else "?")
    if failed:
        raise SystemExit(1)
