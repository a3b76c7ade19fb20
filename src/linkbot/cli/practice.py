import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from linkbot.cores.practice.practising import Practice
    from linkbot.storage.practised import PracticeBook

_WAYS = (("forward", "back"), ("to its left", "to its right"), ("up", "down"))


@click.command()
@click.argument("sentence", default="")
@click.option("--scene", default="", help="The objects, as red,green; red@0.19:0.11 stands at that x and y.")
@click.option("--ask", is_flag=True, help="Learn from your good and no on standard input, not from contact.")
@click.option("--forget", is_flag=True, help="Put the practice of SENTENCE aside, in the folder `forgotten`.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--robot", type=click.Choice(["nao", "icub"]), default="nao", show_default=True)
@click.option("--model", multiple=True, help="A model file to use in place of the shipped one. Repeats.")
@click.option("--profile", default="default", show_default=True, help="Where the practice is kept.")
def command(sentence: str, ask: bool, forget: bool, seed: int, **values: object) -> None:
    """Refine a learned motion in the simulator. With no SENTENCE, list what was practised.

    A running robot notices when it next starts; tell that one "practise that".
    """
    from tqdm import tqdm

    from linkbot.cores.practice.practising import TRIALS
    from linkbot.stack.options import make_options
    from linkbot.stack.practising import begin_practice
    from linkbot.stack.setup import Setup
    from linkbot.storage.practised import PracticeBook
    from linkbot.values.errors import LinkbotError

    setup = Setup(make_options(values))
    book = PracticeBook(setup.profile, setup.options.robot)
    if forget:
        _forget(book, sentence)
    elif not sentence:
        for record in (practised.record for practised in book.read()):
            spot = " at {:.3f}:{:.3f}".format(*record.spot) if record.spot else ""
            click.echo(f"{record.sentence}  # {record.trials} trials{spot}")
    else:
        practice = begin_practice(sentence, setup, seed)
        if ask:
            _ask(practice)
        elif practice.rings:
            for _ in tqdm(practice.by_contact(), total=TRIALS - 1, unit=" trials", leave=False, disable=None):
                pass
        else:
            raise LinkbotError(f'"{sentence}" strikes no bell, so contact cannot reward it; add --ask.')
        click.echo(practice.outcome)


def _forget(book: "PracticeBook", sentence: str) -> None:
    from linkbot.values.errors import LinkbotError
    from linkbot.values.words import split_words

    named = [one for one in book.read() if split_words(one.record.sentence) == split_words(sentence)]
    if not named:
        raise LinkbotError(f'"{sentence}" was never practised; `linkbot practice` lists what was.')
    for practised in named:
        book.forget(practised)


def _ask(practice: "Practice") -> None:
    """Until an empty line, or the end of the input."""
    from linkbot.dialogue.abilities.practising import VERDICTS
    from linkbot.dialogue.phrases import load_phrases
    from linkbot.values.words import split_words

    while True:
        ways = [
            f"{abs(100 * metres):.1f} cm {names[int(metres < 0)]}"
            for metres, names in zip(practice.propose()[1], _WAYS, strict=True)
            if metres
        ]
        intent = ""
        while intent not in VERDICTS:
            click.echo(f"The hand goes {', '.join(ways)}. Good or no (Enter ends)? ", nl=False, err=True)
            if not (words := split_words(sys.stdin.buffer.readline(1000).decode(errors="replace"))):
                click.echo(err=True)
                return
            intent = load_phrases().intent(words)
        practice.judge(VERDICTS[intent])
