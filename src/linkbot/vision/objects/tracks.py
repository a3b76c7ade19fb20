"""Follows blobs through a video, which gives many views of each object with no label."""

import math
from collections.abc import Iterable

import numpy as np

from linkbot.body.layout import Table
from linkbot.vision.objects.blobs import Blob, Glimpse, find_blobs
from linkbot.vision.view import View

_LONGEST_STEP = 0.07  # metres from one frame to the next
_LEAST_CHANGE = 3.0  # of 255; a view that differs less from the last adds nothing
_SHORTEST = 3  # views


def follow(video: Iterable[tuple[np.ndarray, View]], table: Table, patience: int = 0) -> list[list[Glimpse]]:
    """A track ends where it is unclear which blob continues it.

    It outlasts `patience` frames without its blob, as while a hand turns the object.
    """
    tracks: list[list[Glimpse]] = []
    running: list[tuple[Blob, list[Glimpse], int]] = []  # with the frame that each was last seen in
    for frame, (rgb, view) in enumerate(video):
        blobs = [blob for blob in find_blobs(rgb, view, table) if blob.whole]
        before = running
        running = [
            (old, track, seen)
            for old, track, seen in before
            if frame - seen <= patience and not any(_continues(old, blob) for blob in blobs)
        ]
        for blob in blobs:
            near = [(old, track) for old, track, _ in before if _continues(old, blob)]
            if len(near) == 1 and sum(_continues(near[0][0], other) for other in blobs) == 1:
                track = near[0][1]
            else:
                tracks.append(track := [])
            if not track or np.abs(track[-1].rgba - blob.glimpse.rgba.astype(float)).mean() > _LEAST_CHANGE:
                track.append(blob.glimpse)
            running.append((blob, track, frame))
    return [track for track in tracks if len(track) >= _SHORTEST]


def _continues(old: Blob, new: Blob) -> bool:
    alike = 0.7 < new.glimpse.field / old.glimpse.field < 1.4  # two that meet make one larger blob
    return alike and math.dist(old.spot, new.spot) < _LONGEST_STEP
