"""What the commands that read bags share."""

from collections.abc import Sequence
from pathlib import Path

import click

from linkbot.evaluation.replay.request import TOPIC_HELP
from linkbot.storage.bags.files import is_bag
from linkbot.values.episode import Episode

__all__ = ["bag_episodes", "is_bag", "topic_option"]

topic_option = click.option("--topic", multiple=True, metavar="OURS=THEIRS", help=f"{TOPIC_HELP} Repeats.")


def bag_episodes(paths: Sequence[str | Path], topic: Sequence[str] = ()) -> list[Episode]:
    """The episodes of bags, or of folders of bags. What could not be read is said on standard error."""
    from linkbot.evaluation.recordings.episodes import read_episodes
    from linkbot.storage.bags.reader import parse_topics

    return read_episodes(paths, parse_topics(topic))
