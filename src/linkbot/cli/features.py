from pathlib import Path

import click

from linkbot.cli._bags import topic_option


@click.command()
@click.argument("bags", nargs=-1, type=click.Path(path_type=Path))
@click.option("--profile", default="default", show_default=True, help="Whose features to adapt.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not into the profile."
)
@click.option("--steps", type=click.IntRange(20, 100_000), help="Of training; 1200 anew, and 400 to adapt.")
@click.option(
    "--clips", type=click.IntRange(1, 500), default=80, show_default=True, help="Of simulated video."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@topic_option
def command(
    bags: tuple[Path, ...],
    profile: str,
    out: Path | None,
    steps: int | None,
    clips: int,
    seed: int,
    topic: tuple[str, ...],
) -> None:
    """Adapt the network that tells objects apart to the camera images in BAGS.

    Without BAGS, train one anew on simulated video, into --out. Neither takes labels.
    """
    from importlib.util import find_spec

    from linkbot.evaluation.feature_videos import adapt, bag_tracks, simulated_tracks
    from linkbot.storage.bags.reader import parse_topics
    from linkbot.storage.feature_model import Origin, save_features
    from linkbot.storage.profile import Profile
    from linkbot.storage.shown_objects import ShownObjects
    from linkbot.values.errors import LinkbotError
    from linkbot.vision.objects.training import train_features

    if not (bags or out):
        raise LinkbotError("Give bags to adapt to, or --out for a network that is trained anew.")
    if not find_spec("torch"):
        raise LinkbotError('This needs PyTorch; install its CPU build, and then `pip install ".[objects]"`.')
    shelf = ShownObjects(Profile(profile))
    out, steps = out or shelf.adapted_features, steps or (400 if bags else 1200)
    if bags:
        tracks = [track for bag in bags for track in bag_tracks(bag, parse_topics(topic), profile)]
        features, before, after = adapt(shelf.features(), list(tracks), clips, steps, seed)
        click.echo(f"Views re-identified in held-out tracks: {before:.1%} before, {after:.1%} after.")
        if after < before:
            raise LinkbotError("The adapted network is worse, so it is not saved; record more objects.")
    else:
        tracks = list(simulated_tracks(clips, seed))
        features = train_features(tracks, steps, seed)
    save_features(out, features, Origin("bags" if bags else "simulated", len(tracks), steps, seed))
    click.echo(f"Trained on {len(tracks)} tracks, and wrote {out}.")
