import re
from functools import partial
from pathlib import Path

import click

from linkbot.cli._lines import input_lines, open_grammar
from linkbot.values.meaning import reworded
from linkbot.values.words import split_words


@click.command("parse")
@click.argument("model", type=click.Path(path_type=Path))
@click.option("--best-guess", is_flag=True, help="Give the likeliest meaning, however unsure.")
@click.option("--explain", is_flag=True, help="Add the confidence and any doubt, as a comment.")
@click.option("--running", is_flag=True, help="Show the guess after each word, on standard error.")
def command(model: Path, best_guess: bool, explain: bool, running: bool) -> None:
    """Turn sentences on standard input into meanings.

    Prints one line for each: the meaning, or `?` where the robot would ask or refuse.
    """
    grammar = open_grammar(model)
    for _, line in input_lines():
        words = split_words(line)
        if running:
            for word, guess in zip(words, grammar.guesses(words), strict=True):
                click.echo(f"{word:>14}  {guess.confidence:4.0%}  {guess.meaning or ''}", err=True)
        understood = grammar.understand(words)
        answer = "?"
        if understood.meaning and (best_guess or understood.sure):
            answer = str(reworded(understood.meaning, partial(_as_written, line.lower())))
        comment = f"  # {understood.confidence:.0%} {understood.doubt}".rstrip()
        click.echo(answer + comment if explain else answer)


def _as_written(line: str, phrase: str) -> str:
    """With the line's hyphens and apostrophes: "my t-shirt", which the grammar reads as three words."""
    found = re.search("(?:[ '-]| ')".join(map(re.escape, re.split("[ ']", phrase))), line)
    return found[0] if found else phrase
