"""What the commands that read bags share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linkbot.evaluation.replay.request import TOPIC_HELP
from linkbot.storage.bags.files import is_bag
from linkbot.values.errors import LinkbotError

if TYPE_CHECKING:
    from linkbot.values.episode import Episode

__all__ = ["bag_episodes", "is_bag", "motion_data", "topic_option"]

topic_option = click.option("--topic", multiple=True, metavar="OURS=THEIRS", help=f"{TOPIC_HELP} Repeats.")


def motion_data(data: Sequence[str], topic: Sequence[str]) -> "str | list[Episode]":
    """The episodes, if DATA is bags; otherwise its one name."""
    if any(is_bag(path) and not Path(path, "demos.csv").exists() for path in data):
        return bag_episodes(data, topic)
    if len(data) > 1 or topic:
        raise LinkbotError(f"{data[0]} is no bag; only bags can be given together, or with --topic.")
    return data[0]


def bag_episodes(paths: Sequence[str | Path], topic: Sequence[str] = ()) -> "list[Episode]":
    """The episodes of bags, or of folders of bags. What could not be read is said on standard error."""
    from linkbot.evaluation.recordings.episodes import read_episodes
    from linkbot.storage.bags.reader import parse_topics

    return read_episodes(paths, parse_topics(topic))
