"""What `train` and `eval` do for a stick's gestures."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from linkbot.evaluation.stick_scores import describe, score_takes, summary, write_stick_report
from linkbot.storage.bags.files import is_bag
from linkbot.storage.demonstrations import read_demonstrations
from linkbot.storage.stick_model import load_stick_model, save_stick_model
from linkbot.values.episode import Episode


def train(data: Sequence[str], kind: str, topic: Sequence[str], out: Path, seed: int) -> None:
    from linkbot.cli._motion import check_writable
    from linkbot.motion.stick import training

    takes = _takes(data, kind, topic)
    check_writable(out.parent)
    model = training.train(takes, seed, kind)
    save_stick_model(out, model)
    click.echo(f"Learned {', '.join(model.gestures)}: {describe(score_takes(model, takes))} Saved {out}.")


def evaluate(
    file: Path, data: Sequence[str], topic: Sequence[str], as_json: bool, report: Path | None
) -> None:
    model = load_stick_model(file)
    scores = score_takes(model, _takes(data, model.device, topic))
    if report:
        write_stick_report(report, f"{file.name} on {', '.join(data)}", model, scores)
    click.echo(json.dumps(summary(scores)) if as_json else describe(scores))


def _takes(data: Sequence[str], kind: str, topic: Sequence[str]) -> list[Episode]:
    if not any(map(is_bag, data)):
        return [take for folder in data for take in read_demonstrations(Path(folder))]
    from linkbot.evaluation.recordings.stick_takes import read_takes
    from linkbot.storage.bags.reader import parse_topics

    return read_takes(data, kind, parse_topics(topic))
