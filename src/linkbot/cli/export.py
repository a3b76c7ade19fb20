from pathlib import Path

import click

from linkbot.cli._bags import bag_episodes, topic_option
from linkbot.values.errors import LinkbotError


@click.command()
@click.argument("bags", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="A new folder, or a new .csv file."
)
@click.option(
    "--marks",
    type=click.Path(path_type=Path, dir_okay=False),
    help="A CSV file of outcomes, with the columns bag, instruction and outcome.",
)
@topic_option
def command(bags: tuple[Path, ...], out: Path, marks: Path | None, topic: tuple[str, ...]) -> None:
    """Turn bags into a demonstration folder, or into a table of instructions.

    BAGS are bags, or folders of them. An --out that ends in .csv gets one row for each instruction.
    """
    from linkbot.storage.bags.files import check_unused

    check_unused(out)
    if out.suffix.lower() == ".csv":
        from linkbot.evaluation.recordings.study import study_rows, write_rows
        from linkbot.storage.bags.reader import parse_topics

        rows = study_rows(bags, parse_topics(topic), marks)
        write_rows(out, rows)
        click.echo(f"Wrote {len(rows)} instruction{'s' * (len(rows) > 1)} to {out}.")
    elif marks:
        raise LinkbotError(f"Marks go into a table, and {out} would be a folder; end --out in .csv.")
    else:
        from linkbot.motion.limits import checked_episodes
        from linkbot.storage.demonstrations import write_demonstrations

        episodes = checked_episodes(bag_episodes(bags, topic))
        write_demonstrations(out, episodes)
        click.echo(f"Wrote {len(episodes)} episode{'s' * (len(episodes) > 1)} to {out}.")
