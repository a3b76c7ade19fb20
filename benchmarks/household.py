"""Household commands on HuRIC, each figure beside its target.

python benchmarks/household.py words DATA/huric
python benchmarks/household.py spoken DATA/huric

Needs `pip install scikit-learn python-crfsuite`, and for speech what speech_voices.py needs.
"""

import time
from functools import cache, partial
from pathlib import Path

import click
import numpy as np
from household_data import hear, read_commands
from household_paper import PaperMethod
from speech import report, share, split
from speech_voices import VOICES

from linkbot.api import grammar
from linkbot.dialogue.readers import GrammarReader
from linkbot.dialogue.rescoring import choose
from linkbot.dialogue.second_hearing import names_in_sight
from linkbot.evaluation.grammar_scores import Trial, random_folds, score, try_grammar
from linkbot.grammar.frames.training import suiting, train_frames
from linkbot.grammar.model import Understanding
from linkbot.storage.corpus import read_starter

folder_argument = click.argument("folder", type=Path)


@click.group()
def main() -> None:
    pass


@main.command()
@folder_argument
@split
def words(folder: Path, split: str) -> None:
    """Five folds, from the words alone."""
    commands = [c for c in read_commands(folder) if c.development or split == "scored"]
    examples, starter = [command.example for command in commands], read_starter()
    unread = {command.example for command in commands if not command.development}
    trials: dict[str, list[Trial]] = {}
    training, parsing = [], []
    for _, held_out in random_folds(examples, 5, seed=0):
        taught = [example for number, example in enumerate(examples) if number not in held_out]
        tried = [examples[number] for number in held_out]
        began = time.process_time()
        model = train_frames(taught, starter=starter)
        training.append(time.process_time() - began)
        for example in tried:
            began = time.process_time()
            trials.setdefault("linkbot", []).extend(try_grammar(model, [example]))
            parsing.append(time.process_time() - began)
        for name, more in (("SVM + CRF", []), ("SVM + CRF with the starter", suiting(starter, taught))):
            paper = PaperMethod(taught + more)
            trials.setdefault(name, []).extend(Trial(e, Understanding(paper.parse(e.words))) for e in tried)
    trials["The shipped model, taught no HuRIC"] = try_grammar(grammar.load("household"), examples)
    for part, chosen in {"All commands": set(examples), "Commands unread in design": unread}.items():
        if chosen:
            _compare(part, {name: [t for t in each if t.example in chosen] for name, each in trials.items()})
    report("Training a fold, most CPU time", f"{max(training):.1f} s", "30 s")
    report(
        "Parsing, CPU time: median, most",
        "{:.1f} ms, {:.1f} ms".format(*np.percentile(parsing, [50, 100]) * 1e3),
        "20 ms",
    )


def _compare(part: str, trials: dict[str, list[Trial]]) -> None:
    ours = trials["linkbot"]
    most_wrong = sum(not trial.right for trial in trials["SVM + CRF"]) // 2
    report(f"{part}: {len(ours)}", "frame F1, arg. F1, wrong", f"96, 90, {most_wrong}")
    for name, each in trials.items():
        scores, wrong = score(each), sum(not trial.right for trial in each)
        report(f"  {name}", f"{100 * scores.frame_f1:.1f}, {100 * scores.argument_f1:.1f}, {wrong:3}")
    report("  linkbot acts without a question", share([trial.understood.sure for trial in ours]))
    report("  and is then wrong", share([not trial.right for trial in ours if trial.understood.sure]))


@main.command()
@folder_argument
@split
@click.option("--count", default=150, help="The most commands to speak.")
def spoken(folder: Path, split: str, count: int) -> None:
    """Commands that were not taught, in synthetic voices with noise at 5 dB."""
    commands = read_commands(folder)
    taught, tried = ([c for c in commands if c.development == wanted] for wanted in (True, False))
    if split == "development":
        taught, tried = taught[::2], [command for number, command in enumerate(taught[1::2]) if number % 4]
    tried = [tried[number] for number in np.linspace(0, len(tried) - 1, min(count, len(tried)), dtype=int)]
    model = train_frames([command.example for command in taught], starter=read_starter())
    heard = hear(list(model.sentences), [command.example.words for command in tried], VOICES[split], 5)
    read, meaning_of = GrammarReader(model).read, cache(lambda words: model.understand(words).meaning)
    wrong: dict[str, list[bool]] = {}
    for command, each in zip(tried, heard, strict=True):
        best = next(iter(each.alternatives), each.free_words)
        blind = choose(each.alternatives, read, lambda meaning: 0)
        choice = choose(each.alternatives, read, partial(names_in_sight, command.scene))
        for name, sentences in {
            "the best transcript": [best],
            "rescored without the scene": [blind.words if blind else best],
            "rescored": [choice.words if choice else best],
            "every alternative": list(each.alternatives),
            "the true words": [command.example.words],
        }.items():
            wrong.setdefault(name, []).append(command.example.meaning not in map(meaning_of, sentences))
    for name, outcomes in wrong.items():
        report(f"Wrong commands, {name}", share(outcomes))
    for name in ("rescored without the scene", "rescored"):
        report(
            f"Errors removed, {name}",
            f"{1 - sum(wrong[name]) / sum(wrong['the best transcript']):.1%}",
            "33%",
        )


if __name__ == "__main__":
    main()
