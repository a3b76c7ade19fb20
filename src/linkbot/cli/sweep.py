from pathlib import Path

import click


@click.command()
@click.argument("data")
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True, help="How many seeds.")
@click.option("--first-seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
@click.option("--set", "assignments", multiple=True, metavar="NAME=A,B", help="Values to try. Repeats.")
@click.option("--preset", type=click.Choice(["tuned", "paper"]), default="tuned", show_default=True)
@click.option("--test", help="The demonstrations to score on. By default, DATA.")
@click.option("--jobs", type=click.IntRange(1), help="Trials at a time. By default, one for each core.")
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler to run the trials on.")
@click.option(
    "--out", type=click.Path(path_type=Path, file_okay=False), help="A folder to keep the models in."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each trial.")
def command(
    data: str,
    seeds: int,
    first_seed: int,
    assignments: tuple[str, ...],
    preset: str,
    test: str | None,
    jobs: int | None,
    cluster: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Train and score an MTRNN for each seed and each mix of settings."""
    from linkbot.api.motion import PRESETS, sweep
    from linkbot.cli._motion import check_writable, parse_assignments, show_trial

    grid = {name: values.split(",") for name, values in parse_assignments(assignments).items()}
    if out:
        check_writable(out)
    chosen = range(first_seed, first_seed + seeds)
    for trial in sweep(
        data, chosen, grid, test=test, settings=PRESETS[preset], jobs=jobs or -1, cluster=cluster
    ):
        show_trial(trial, as_json, out)
