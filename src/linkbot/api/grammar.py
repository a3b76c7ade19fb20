"""Grammars from Python.

>>> from linkbot.api import grammar
>>> table = grammar.load("table")
>>> print(table.understand(grammar.split_words("Touch the drum twice.")).meaning)
touch drum, touch drum
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from linkbot.evaluation import grammar_scores
from linkbot.evaluation.grammar_scores import Scores, Trial
from linkbot.grammar.model import Grammar
from linkbot.grammar.training import train_grammar
from linkbot.storage.corpus import parse_example, read_corpus, read_starter
from linkbot.storage.grammar_model import load_grammar, save_grammar
from linkbot.values.errors import LinkbotError
from linkbot.values.meaning import parse_meaning
from linkbot.values.paths import MODELS
from linkbot.values.words import split_words

__all__ = ["Evaluation", "evaluate", "load", "parse_example", "parse_meaning", "save", "split_words", "train"]

SHIPPED = ("table", "scenes", "bell-actions", "household")


@dataclass(frozen=True)
class Evaluation:
    grammar: Grammar
    method: str
    trials: list[Trial]
    phrased: dict[str, float | None]  # by form; empty after cross-validation

    @property
    def scores(self) -> Scores:
        return grammar_scores.score(self.trials)

    def summary(self) -> dict[str, Any]:
        folds = {name: asdict(scores) for name, scores in grammar_scores.score_by_fold(self.trials).items()}
        return {"method": self.method, **asdict(self.scores), "folds": folds, "phrased": self.phrased}

    def write_report(self, file: Path | str, title: str = "Grammar report") -> None:
        from linkbot.evaluation.grammar_report import write_grammar_report  # Matplotlib is slow to import

        write_grammar_report(Path(file), title, self.method, self.grammar, self.trials)


def load(model: Path | str) -> Grammar:
    """A model file, or one of SHIPPED by name."""
    return load_grammar(MODELS / f"{model}.safetensors" if model in SHIPPED else Path(model))


def save(model: Path | str, grammar: Grammar) -> None:
    save_grammar(Path(model), grammar)


def train(corpus: Path | str, seed: int = 0, preset: str = "tuned") -> Grammar:
    return train_grammar(read_corpus(Path(corpus)), seed, preset, starter=read_starter())


def evaluate(
    grammar: Grammar,
    corpus: Path | str,
    folds: int | None = None,
    by_speaker: bool = False,
    progress: Callable[[str], None] = lambda name: None,
) -> Evaluation:
    """Score the grammar on a corpus or, with `folds` or `by_speaker`, its preset on held-out parts."""
    examples = read_corpus(Path(corpus))
    if folds is None and not by_speaker:
        taught = set(grammar.sentences)
        seen = sum(example.words in taught for example in examples)
        method = f"The model as it is. It was taught {seen} of these {len(examples)} sentences."
        trials = grammar_scores.try_grammar(grammar, examples)
        return Evaluation(grammar, method, trials, grammar_scores.phrased(grammar, examples))
    if folds is not None and by_speaker:
        raise LinkbotError("Folds are either random or by speaker; choose one of the two.")
    if folds is None:
        parts, split = grammar_scores.speaker_folds(examples), "Each speaker left out in turn"
    else:
        parts, split = grammar_scores.random_folds(examples, folds, grammar.seed), f"{folds} random folds"
    trials = grammar_scores.cross_validate(examples, parts, grammar.seed, grammar.preset, progress)
    return Evaluation(
        grammar,
        f"{split}, trained anew with the {grammar.preset} preset and seed {grammar.seed}.",
        trials,
        {},
    )
