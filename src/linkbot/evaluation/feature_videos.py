"""Unlabelled video for the object features, from bags and from the simulator, and what it teaches."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from linkbot.body.layout import load_layout
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.ware_studio import simulated_videos
from linkbot.values.errors import LinkbotError
from linkbot.vision.objects.features import Features
from linkbot.vision.objects.tracks import follow
from linkbot.vision.objects.training import Tracks, train_features
from linkbot.vision.view import View
from linkbot.vision.watcher import Watcher, resized

_IMAGE_GAP = 0.17  # seconds
_HANDLING = 20  # images for which a hand may hide an object
_FEWEST_TRACKS, _MOST_TRACKS, _MOST_VIEWS = 8, 1000, 20
_HELD_OUT = 4  # one track in so many


def simulated_tracks(clips: int, seed: int) -> Tracks:
    videos = tqdm(simulated_videos(clips, seed), "Filming", clips, disable=None)
    return [track for video in videos for track in follow(video, load_layout("table").table)]


def bag_tracks(path: Path, topics: Mapping[str, str], profile: str) -> Tracks:
    """The profile's calibration says where the table is, unless the bag holds its own."""
    with closing(Recording(path, topics, {"robot": "icub", "profile": profile})) as recording:
        recording.bag.require(["image"])
        robot, layout = recording.setup.robot, recording.setup.layout
        watcher = Watcher(lambda topic, scene: None, robot, layout)

        def frames() -> Iterator[tuple[np.ndarray, View]]:
            for at, topic, value in recording.bag.read(["image", "joint_states"], {"image": _IMAGE_GAP}):
                if topic == "joint_states":
                    watcher.on_joint_states(value, at)
                else:
                    rgb = resized(value.rgb, robot.camera.size[0])
                    yield rgb, watcher.view(rgb, watcher.pose_at(value.stamp or at))

        return [
            track[:: 1 + len(track) // _MOST_VIEWS] for track in follow(frames(), layout.table, _HANDLING)
        ]


def adapt(start: Features, own: Tracks, clips: int, steps: int, seed: int) -> tuple[Features, float, float]:
    """The adapted features, and how well the old and the new re-identify tracks that were held out.

    Half of what it trains on is simulated: a few objects alone would teach it to tell only those apart.
    """
    if not _FEWEST_TRACKS <= len(own) <= _MOST_TRACKS:
        raise LinkbotError(
            f"The video follows an object {len(own)} times, and it takes {_FEWEST_TRACKS} to {_MOST_TRACKS}; "
            "record objects being turned and slid about on the table, one after another."
        )
    held_out, kept = own[::_HELD_OUT], [track for rank, track in enumerate(own) if rank % _HELD_OUT]
    simulated = simulated_tracks(clips, seed)
    adapted = train_features([*simulated, *kept * max(1, len(simulated) // len(kept))], steps, seed, start)
    return adapted, reidentified(start, held_out), reidentified(adapted, held_out)


def reidentified(features: Features, tracks: Tracks) -> float:
    """The share of later views that are more like their own track's first view than like any other's."""
    looks = [np.array([look.identity for look in features.describe(track)]) for track in tracks]
    firsts = np.array([views[0] for views in looks])
    return float(
        np.concatenate(
            [(views[1:] @ firsts.T).argmax(axis=1) == own for own, views in enumerate(looks)]
        ).mean()
    )
