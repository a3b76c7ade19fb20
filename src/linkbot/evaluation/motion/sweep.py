"""Training and scoring over a grid of seeds and settings, on local cores or on a Dask cluster."""

import contextlib
import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import joblib

from linkbot.body.bells import joint_ranges
from linkbot.evaluation.motion.data import BUILT_IN, Data, scoring_episodes, training_episodes
from linkbot.evaluation.motion.scores import score
from linkbot.motion.model import MotionModel
from linkbot.motion.settings import TrainingSettings, changed
from linkbot.motion.training import train
from linkbot.values.errors import LinkbotError

MAX_TRIALS = 10_000


@dataclass(frozen=True)
class Trial:
    seed: int
    changes: dict[str, object]
    seconds: float  # of training
    summary: dict[str, Any]  # as `Scores.summary`
    model: MotionModel


def sweep(
    data: Data,
    seeds: Sequence[int],
    grid: Mapping[str, Sequence[object]] | None = None,
    *,
    test: Data | None = None,
    settings: TrainingSettings | None = None,
    jobs: int = -1,
    cluster: str | None = None,
) -> Iterator[Trial]:
    """Train on `data` for each seed and each mix of `grid`, and score on `test` (or else on `data`).

    Trials come in order as they finish. `cluster` is the address of a Dask scheduler.
    """
    grid = grid or {}
    mixes = [
        dict(zip(grid, values, strict=True))
        for values in itertools.islice(itertools.product(*grid.values()), MAX_TRIALS + 1)
    ]
    if not 0 < len(mixes) * len(seeds) <= MAX_TRIALS:
        raise LinkbotError(f"A sweep takes from 1 to {MAX_TRIALS} trials; change the seeds or the settings.")
    variants = [(mix, changed(settings or TrainingSettings(), mix)) for mix in mixes]
    # Folders are read here, since a cluster's workers may not see this machine's files.
    taught = data if data in BUILT_IN else training_episodes(data, seed=0)
    scored = taught if test is None else scoring_episodes(test)
    trials = (
        joblib.delayed(_trial)(taught, scored, seed, *variant) for variant in variants for seed in seeds
    )
    with _workers(cluster):
        yield from joblib.Parallel(jobs, return_as="generator", batch_size=1)(trials)


def _trial(
    taught: Data, scored: Data, seed: int, changes: dict[str, object], settings: TrainingSettings
) -> Trial:
    episodes, start = training_episodes(taught, seed), time.perf_counter()
    model = train(episodes, settings, seed, ranges=joint_ranges()).model
    seconds = time.perf_counter() - start
    return Trial(seed, changes, seconds, score(model, scoring_episodes(scored)).summary(), model)


@contextlib.contextmanager
def _workers(cluster: str | None) -> Iterator[None]:
    if cluster is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise LinkbotError("A sweep on a cluster needs Dask; run `pip install distributed`.") from error
    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise LinkbotError(
            f"No Dask scheduler answers at {cluster}; start one, or check the address."
        ) from error
    with client, joblib.parallel_config(backend="dask"):
        yield
