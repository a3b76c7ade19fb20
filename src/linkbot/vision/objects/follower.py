"""Follows the things on the table that are no blocks, from one image to the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from linkbot.body.layout import Layout
from linkbot.values.scene import Point, SceneObject
from linkbot.vision.blocks import covered_by, true_blocks
from linkbot.vision.objects.blobs import Blob, find_blobs
from linkbot.vision.objects.features import Look
from linkbot.vision.objects.recogniser import Recogniser, Verdict
from linkbot.vision.view import View

_STILL = 0.02  # metres; a thing that is nearer than this to where it was has not been moved
_STEP = 0.06  # metres that a thing is followed from one image to the next
_LOST = 1.0  # seconds for which a thing that flickers out is not new when it comes back
_HAND_FITS = (0.85, 1.2), (0.75, 1.4)  # radius and height, as shares of a block's


@dataclass(frozen=True, eq=False)
class Followed:
    thing: SceneObject
    blob: Blob
    look: Look
    verdict: Verdict
    moved_at: float
    seen_at: float


class Follower:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.followed: list[Followed] = []
        self._blocks: list[SceneObject] = []

    def update(
        self, rgb: np.ndarray, view: View, seen: Sequence[SceneObject], recogniser: Recogniser, now: float
    ) -> list[SceneObject]:
        """The things in this image, and those of `seen` that are not just coloured parts of them."""
        shape = self._layout.thing
        self._blocks = blocks = true_blocks(seen, self._blocks, rgb, view, self._layout)
        covered = cv2.dilate(covered_by(blocks, shape, view), np.ones((5, 5))) > 0
        blobs = list(find_blobs(rgb, view, self._layout.table, covered))
        whole = [blob for blob in blobs if blob.whole]
        looks = recogniser.features.describe([blob.glimpse for blob in whole])
        before = [self._last_near(blob) for blob in whole]
        verdicts = recogniser.judge(looks, [old.verdict.shown if old else None for old in before])
        fresh = [
            Followed(self._placed(blob, verdict.name), blob, look, verdict, _moved_at(old, blob, now), now)
            for blob, look, verdict, old in zip(whole, looks, verdicts, before, strict=True)
        ]
        missing = [old for old in self.followed if old not in before]
        # What has run together with an arm or a block is taken to be where it was.
        parted = [blob for blob in blobs if not blob.whole]
        merged = [old for old in missing if _within(parted, old.thing.position, view)]
        hidden = [old for old in missing if old not in merged and _behind_arm(old, view)]
        lost = [old for old in missing if old not in merged + hidden and 0 <= now - old.seen_at < _LOST]
        self.followed = fresh + merged + hidden + lost
        taken = [one.blob for one in fresh + merged + hidden]
        others = [thing for thing in seen if thing in blocks or not _within(taken, thing.position, view)]
        return others + [one.thing for one in fresh + merged]

    def _last_near(self, blob: Blob) -> Followed | None:
        near = [old for old in self.followed if math.dist(old.blob.spot, blob.spot) < _STEP]
        return min(near, key=lambda old: math.dist(old.blob.spot, blob.spot), default=None)

    def _placed(self, blob: Blob, name: str) -> SceneObject:
        block = self._layout.thing
        shares = (blob.girth / block.radius, blob.size[1] / block.height)
        fits = all(low <= share <= high for share, (low, high) in zip(shares, _HAND_FITS, strict=True))
        thing = replace(self._layout.standing(name, *blob.spot), size=blob.size, clutter=not fits)
        return self._layout.moved(thing, *blob.spot)


def _moved_at(old: Followed | None, blob: Blob, now: float) -> float:
    return old.moved_at if old and math.dist(old.blob.spot, blob.spot) < _STILL else now


def _within(blobs: Sequence[Blob], position: Point, view: View) -> bool:
    pixel = view.pixels(np.array(position)).tolist()
    return any(cv2.pointPolygonTest(blob.outline, pixel, True) > -3 for blob in blobs)


def _behind_arm(old: Followed, view: View) -> bool:
    return view.hidden_share(np.array(old.thing.position), old.blob.size[0]) > 0
