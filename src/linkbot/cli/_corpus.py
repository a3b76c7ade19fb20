"""`linkbot train` and `linkbot eval` for a corpus file or a HuRIC folder."""

import json
import time
from pathlib import Path

import click

from linkbot.values.errors import LinkbotError


def train_corpus(data: Path, out: Path, seed: int = 0, preset: str | None = None) -> None:
    from linkbot.api import grammar

    _spare(data, out)
    started = time.perf_counter()
    trained = grammar.train(data, seed, preset or "tuned")
    grammar.save(out, trained)
    click.echo(
        f"Learned {len(trained.examples)} sentences with {len(trained.vocabulary)} words "
        f"in {time.perf_counter() - started:.1f} s, and wrote {out}.",
        err=True,
    )
    if idioms := trained.idioms:
        click.echo(
            f"Sentences that do not spell out their meaning, and so teach no construction: {len(idioms)}, "
            f"such as `{idioms[0].meaning} ; {' '.join(idioms[0].words)}`.",
            err=True,
        )


def eval_corpus(
    model: Path,
    data: Path,
    as_json: bool = False,
    report: Path | None = None,
    folds: int | None = None,
    by_speaker: bool = False,
) -> None:
    from linkbot.api import grammar

    if report:
        _spare(data, report)
        _spare(model, report)
    evaluation = grammar.evaluate(
        grammar.load(model), data, folds, by_speaker, lambda name: click.echo(f"Without {name}...", err=True)
    )
    if report:
        evaluation.write_report(report, f"{model.name} on {data.name}")
    if as_json:
        click.echo(json.dumps(evaluation.summary()))
        return
    scores, framed = evaluation.scores, evaluation.grammar.preset == "frames"
    click.echo(evaluation.method)
    for name, share in {
        **({"Frame F1": scores.frame_f1, "Labelled argument F1": scores.argument_f1} if framed else {}),
        "Best guess wrong": scores.error,
        "Acted on wrongly, without a question": scores.acted_wrongly,
        "Acted on at once, of those with only taught words": scores.acted_at_once,
        "With an untaught word": scores.untaught,
        **{f"Meanings phrased, {form}": share for form, share in evaluation.phrased.items()},
    }.items():
        if share is not None:
            click.echo(f"{name:<50}{share:>7.1%}")


def _spare(source: Path, target: Path) -> None:
    if target.resolve() == source.resolve():
        raise LinkbotError(f"Writing {target} would destroy the input; choose another name.")
