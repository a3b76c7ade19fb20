"""The HTML report on a grammar: its scores, its mistakes, and its readouts word by word."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from linkbot.evaluation.grammar_scores import CONFIDENCE_BANDS, Trial, confidence_bands, score, score_by_fold
from linkbot.evaluation.report import Section, Table, write_report
from linkbot.grammar.model import FORMS, Activity, Grammar
from linkbot.values.example import Example

_MOST_ROWS = 300
_MOST_LINES = 10
_MOST_PANELS = 4


def write_grammar_report(
    file: Path, title: str, method: str, grammar: Grammar, trials: Sequence[Trial]
) -> None:
    shown = _showcase(trials)
    listening = (
        "The model's readout after each word: how strongly a word is held to fill a role of an action."
    )
    speaking = "The model's readout at each step, as it says a meaning in each form."
    write_report(
        file,
        title,
        [
            Section("Scores", [method, _scores(trials)]),
            Section(
                "Confidence", ["Sentences should be right as often as the confidence says.", _bands(trials)]
            ),
            Section("Mistakes", _cases([trial for trial in trials if not trial.right])),
            Section(
                "Questions", _cases([trial for trial in trials if trial.right and not trial.understood.sure])
            ),
            Section("Comprehension", [listening, *_listening(grammar, shown)]),
            Section("Production", [speaking, *_speaking(grammar, shown)]),
        ],
    )


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _scores(trials: Sequence[Trial]) -> Table:
    header = ["", "Sentences", "Best guess wrong", "Acted on wrongly", "Acted on at once (taught words)"]
    rows = [
        [
            name,
            s.sentences,
            *map(percent, (s.error, s.acted_wrongly, s.acted_at_once, s.untaught, s.frame_f1, s.argument_f1)),
        ]
        for name, s in ({"All": score(trials)} | score_by_fold(trials)).items()
    ]
    return Table([*header, "With an untaught word", "Frame F1", "Argument F1"], rows)


def _bands(trials: Sequence[Trial]) -> Table:
    rows = [
        [
            f"{low:.0%} to {high:.0%}",
            len(band),
            percent(mean(trial.understood.confidence for trial in band)),
            percent(mean(trial.right for trial in band)),
        ]
        for (low, high), band in zip(
            itertools.pairwise(CONFIDENCE_BANDS), confidence_bands(trials), strict=True
        )
        if band
    ]
    return Table(["Confidence", "Sentences", "Mean confidence", "Right"], rows)


def _cases(trials: Sequence[Trial]) -> list[str | Table]:
    if not trials:
        return ["None."]
    rows = [
        [
            " ".join(trial.example.words),
            str(trial.example.meaning),
            str(trial.understood.meaning or "?"),
            percent(trial.understood.confidence),
            "acts" if trial.understood.sure else f"asks: {trial.understood.doubt}",
        ]
        for trial in sorted(trials, key=lambda trial: not trial.understood.sure)[:_MOST_ROWS]
    ]
    table = Table(["Sentence", "Meaning", "Best guess", "Confidence", "The robot"], rows)
    return [f"{len(rows)} of {len(trials)} sentences.", table]


def _showcase(trials: Sequence[Trial]) -> list[Example]:
    """As in the paper's figure 8: a sentence with one action, and one with two, best said out of order."""
    examples = sorted((trial.example for trial in trials), key=lambda example: abs(len(example.words) - 10))

    def out_of_order(example: Example) -> bool:
        said = [example.words.index(p.name) for p in example.meaning.predicates if p.name in example.words]
        return said != sorted(said)

    single = [example for example in examples if len(example.meaning.predicates) == 1]
    double = [example for example in examples if len(set(example.meaning.predicates)) == 2]
    return [*single[:1], *sorted(double, key=lambda e: not out_of_order(e))[:1]] or examples[:1]


def _listening(grammar: Grammar, examples: Sequence[Example]) -> Iterator[str | Figure]:
    for example in examples:
        yield f"“{' '.join(example.words)}” is read as: {grammar.understand(example.words).meaning or '?'}"
        if (activity := grammar.listening(example.words)).panels:
            yield _plot(activity)


def _speaking(grammar: Grammar, examples: Sequence[Example]) -> Iterator[str | Figure]:
    for example, form in itertools.product(examples, FORMS):
        activity = grammar.speaking(example.meaning, form)
        yield f"{example.meaning}, {form}" + ("" if activity else ": the model has no sentence for it.")
        if activity:
            yield _plot(activity)


def _plot(activity: Activity) -> Figure:
    panels = list(activity.panels.items())[:_MOST_PANELS]
    figure = Figure((9.5, 0.9 + 2.1 * len(panels)), layout="constrained")
    for axes, (name, lines) in zip(
        figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0], panels, strict=True
    ):
        strong = sorted(lines, key=lambda label: -lines[label].max())[:_MOST_LINES]
        drawn: list[Line2D] = []
        labels = []
        for label, line in lines.items():
            if label in strong and line.max() > 0.25:
                # Lines often coincide, so each has an open marker of its own.
                marker = "osD^v<>ph*"[len(drawn)] if len(line) < 40 else ""
                drawn += axes.plot(line, marker=marker, markersize=7, fillstyle="none")
                labels.append(_plain(label))
            elif line.max() > 0.02:
                axes.plot(line, color="0.85", linewidth=0.8, zorder=0)
        axes.axhline(0.5, color="0.4", linestyle=":", linewidth=0.8)
        axes.set_ylabel(name)
        if drawn:
            axes.legend(drawn, labels, loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, frameon=False)
    ticks = [(step, _plain(word)) for step, word in enumerate(activity.steps) if word]
    axes.set_xticks([step for step, _ in ticks], [word for _, word in ticks], rotation=35, ha="right")
    return figure


def _plain(text: str) -> str:
    """Matplotlib would take the text between two dollar signs for a formula."""
    return text.replace("$", r"\$")
