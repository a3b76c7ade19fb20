"""What `train`, `eval` and `sweep` do for an MTRNN."""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from tqdm import tqdm

from linkbot.api import motion
from linkbot.body.field import GOAL
from linkbot.evaluation.motion.data import Data, stands_for
from linkbot.motion.imagery.spatial_training import train_spatial
from linkbot.motion.settings import changed
from linkbot.storage.spatial_model import save_spatial_model
from linkbot.values.errors import LinkbotError

_INTERRUPTED = 130


def train(
    data: Data,
    out: Path,
    seed: int,
    preset: str,
    assignments: Sequence[str],
    add_to: Path | None,
    wishes: Sequence[str] = (),
) -> None:
    if add_to and (assignments or preset != "tuned"):
        raise LinkbotError("A model that is added to keeps its settings; leave out --preset and --set.")
    defaults = motion.default_settings(data) if preset == "tuned" else motion.PRESETS[preset]
    settings = changed(defaults, parse_assignments(assignments))
    check_writable(out.parent)
    if stands_for(data, GOAL):
        if add_to or assignments or wishes or preset != "tuned":
            raise LinkbotError(f"The network for the {GOAL} has no settings; give only --out and --seed.")
        save_spatial_model(out, train_spatial(seed), seed)
        click.echo(f"Learned to tell where the {GOAL} is. Saved {out}.")
        return
    with _Bar() as bar:
        if add_to:
            result = motion.add(motion.load(add_to), data, seed=seed, progress=bar.show, imagine=wishes)
        else:
            result = motion.train(data, seed=seed, settings=settings, progress=bar.show, imagine=wishes)
    if result.interrupted and out.exists():
        out = out.with_stem(f"{out.stem}.interrupted")  # a half-trained network must not replace a whole one
    model = result.model
    motion.save(out, model)
    learned = [sentence for sentence in model.sentences if tuple(sentence.split()) not in model.unlearned]
    click.echo(
        f"{'Interrupted; kept the best network so far. ' if result.interrupted else ''}"
        f"Learned {len(learned)} of {len(model.sentences)} sentences in {result.updates} updates, "
        f"to {result.rmse:.4f} rad. Saved {out}."
    )
    if imagined := sorted(f"'{' '.join(words)}'" for words in model.imagined):
        click.echo(f"Imagined, and never shown: {', '.join(imagined)}.")
    for note in result.notes:
        click.echo(note)
    for words, cause in model.unlearned.items():
        if " ".join(words) in model.sentences:
            click.echo(f"Could not learn '{' '.join(words)}': {cause}.")
    if result.interrupted:
        sys.exit(_INTERRUPTED)


def evaluate(model: Path, data: Data, as_json: bool, report: Path | None, save_motion: Path | None) -> None:
    scores = motion.evaluate(motion.load(model), data)
    if save_motion:
        motion.save_motions(save_motion, scores)
    if report:
        motion.write_report(report, scores, f"{model.name} on {data if isinstance(data, str) else 'bags'}")
    click.echo(json.dumps(scores.as_json()) if as_json else str(scores))


def show_trial(trial: motion.Trial, as_json: bool, out: Path | None) -> None:
    label = [f"seed={trial.seed}", *(f"{name}={value}" for name, value in trial.changes.items())]
    if out:
        motion.save(out / f"{'_'.join(label)}.safetensors", trial.model)
    if as_json:
        click.echo(
            json.dumps(
                {"seed": trial.seed, "settings": trial.changes, "seconds": trial.seconds} | trial.summary
            )
        )
        return
    figures = "{right} of {episodes} right, RMSE {rmse:.4f} rad, worst {worst_rmse:.4f}".format(
        **trial.summary
    )
    click.echo(f"{' '.join(label)}: {figures}, {trial.seconds:.1f} s")


def parse_assignments(assignments: Sequence[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise LinkbotError(f"'{assignment}' sets nothing; write it as NAME=VALUE.")
    pairs = (assignment.split("=", 1) for assignment in assignments)
    return {name.strip().replace("-", "_"): value.strip() for name, value in pairs}


def check_writable(folder: Path) -> None:
    """Fail before the training, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LinkbotError(f"Cannot write in {folder} ({error.strerror}); choose another --out.") from error


class _Bar:
    """Appears with the first update, so that a fault in the data stands alone."""

    _bar: tqdm | None = None

    def show(self, done: int, planned: int, rmse: float) -> None:
        if self._bar is None:
            self._bar = tqdm(desc="Training", unit=" updates", mininterval=0.2 if sys.stderr.isatty() else 2)
        self._bar.total = planned
        self._bar.set_postfix_str(f"error {rmse:.4f} rad" if rmse < float("inf") else "", refresh=False)
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> "_Bar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
