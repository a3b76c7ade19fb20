"""Scores of a grammar: on a corpus as it stands, or by cross-validation."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from linkbot.grammar.model import FORMS, Grammar, Understanding
from linkbot.grammar.training import train_grammar
from linkbot.storage.corpus import read_starter
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate

CONFIDENCE_BANDS = (0.0, 0.5, 0.8, 0.95, 1.0)
_MOST_PHRASED = 200

Fold = tuple[str, list[int]]  # a name, and the examples that it holds out


@dataclass(frozen=True)
class Trial:
    example: Example
    understood: Understanding
    fold: str = ""

    @property
    def right(self) -> bool:
        return self.understood.meaning == self.example.meaning


@dataclass(frozen=True)
class Scores:
    """Shares of the sentences, from 0 to 1; None where there were none to count."""

    sentences: int
    error: float | None  # the best guess differs from the meaning in any way
    acted_wrongly: float | None  # acted on without a question, and wrong
    acted_at_once: float | None  # of the sentences that use only taught words
    untaught: float | None  # have a word that was never taught
    calibration_error: float  # the mean gap between confidence and accuracy
    frame_f1: float  # of the predicates' names
    argument_f1: float  # an argument is right if its frame, its role and all of its words are


def try_grammar(grammar: Grammar, examples: Iterable[Example], fold: str = "") -> list[Trial]:
    return [Trial(example, grammar.understand(example.words), fold) for example in examples]


def random_folds(examples: Sequence[Example], count: int, seed: int) -> list[Fold]:
    if not 2 <= count <= len(examples):
        raise LinkbotError(
            f"{len(examples)} sentences cannot be split into {count} folds; choose from 2 to that many."
        )
    order = random.Random(seed).sample(range(len(examples)), len(examples))
    return [(f"fold {number + 1}", sorted(order[number::count])) for number in range(count)]


def speaker_folds(examples: Sequence[Example]) -> list[Fold]:
    folds: dict[str, list[int]] = {}
    for index, example in enumerate(examples):
        folds.setdefault(example.speaker or "unnamed", []).append(index)
    if len(folds) < 2:
        raise LinkbotError(
            "The corpus has fewer than two speakers; put a line `### subject NAME` above each one's lines."
        )
    return list(folds.items())


def cross_validate(
    examples: Sequence[Example],
    folds: Iterable[Fold],
    seed: int = 0,
    preset: str = "tuned",
    progress: Callable[[str], None] = lambda name: None,
) -> list[Trial]:
    """Everything is learned anew in each fold: the words, the readouts and the calibration."""
    trials = []
    starter = read_starter() if preset == "frames" else []
    for name, held_out in folds:
        progress(name)
        hidden = set(held_out)
        taught = [example for index, example in enumerate(examples) if index not in hidden]
        unheard = {examples[index].words for index in held_out}
        start = [example for example in starter if example.words not in unheard]
        grammar = train_grammar(taught, seed, preset, speaks=False, starter=start)
        trials += try_grammar(grammar, (examples[index] for index in held_out), name)
    return trials


def score(trials: Sequence[Trial]) -> Scores:
    gaps = sum(abs(sum(t.understood.confidence - t.right for t in band)) for band in confidence_bands(trials))
    return Scores(
        len(trials),
        _share([not trial.right for trial in trials]),
        _share([trial.understood.sure and not trial.right for trial in trials]),
        _share([trial.understood.sure for trial in trials if not trial.understood.unknown]),
        _share([bool(trial.understood.unknown) for trial in trials]),
        gaps / max(len(trials), 1),
        _f1(trials, lambda predicate: [predicate.name]),
        _f1(trials, _arguments),
    )


def _arguments(predicate: Predicate) -> list[Hashable]:
    roles = predicate.roles or range(len(predicate.arguments))
    return [(predicate.name, *pair) for pair in zip(roles, predicate.arguments, strict=True)]


def _f1(trials: Sequence[Trial], parts: Callable[[Predicate], list[Hashable]]) -> float:
    def found(meaning: Meaning | None) -> Counter[Hashable]:
        return Counter(part for each in (meaning.predicates if meaning else ()) for part in parts(each))

    pairs = [(found(trial.example.meaning), found(trial.understood.meaning)) for trial in trials]
    total = sum(meant.total() + guessed.total() for meant, guessed in pairs)
    return 2 * sum((meant & guessed).total() for meant, guessed in pairs) / total if total else 1.0


def score_by_fold(trials: Sequence[Trial]) -> dict[str, Scores]:
    names = dict.fromkeys(trial.fold for trial in trials if trial.fold)
    return {name: score([trial for trial in trials if trial.fold == name]) for name in names}


def confidence_bands(trials: Sequence[Trial]) -> list[list[Trial]]:
    """The trials between each two of CONFIDENCE_BANDS."""
    bands: list[list[Trial]] = [[] for _ in CONFIDENCE_BANDS[1:]]
    for trial in trials:
        bands[sum(trial.understood.confidence >= edge for edge in CONFIDENCE_BANDS[1:-1])].append(trial)
    return bands


def phrased(grammar: Grammar, examples: Sequence[Example]) -> dict[str, float | None]:
    """By form, the share of a sample of the meanings for which a sentence parses back."""
    meanings = list(dict.fromkeys(example.meaning for example in examples))
    sample = random.Random(0).sample(meanings, min(len(meanings), _MOST_PHRASED))
    return {form: _share([grammar.phrase(meaning, form) is not None for meaning in sample]) for form in FORMS}


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
