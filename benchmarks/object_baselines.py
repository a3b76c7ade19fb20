"""Other features for `objects.py --compare`, each given the same glimpses and the same matching."""

import time

import cv2
import numpy as np

from linkbot.evaluation.feature_videos import simulated_tracks
from linkbot.storage.feature_model import SHIPPED_FEATURES, load_features
from linkbot.vision.objects.features import for_identity, project, unit
from linkbot.vision.objects.measures import colours, outlines, patterns
from linkbot.vision.objects.training import steadiest

CLIPS = 6
CAUTIONS = (0.05, 0.5, 5)
FALSE_MATCHES = 1.0  # per cent, on the objects that each threshold is set on
DINO_SIDE = 98  # pixels: 7 x 7 patches, from a glimpse of 64


def hue_histograms(glimpses):
    """Hues weighted by saturation, and three bins for what has none."""

    def histogram(rgba):
        hue, saturation, value = cv2.cvtColor(rgba[rgba[..., 3] > 0][None, :, :3], cv2.COLOR_RGB2HSV)[0].T
        hues = np.histogram(hue, 36, (0, 180), weights=saturation / 255)[0]
        greys = np.histogram(value, [0, 50, 110, 256], weights=1 - saturation / 255)[0]
        return np.r_[hues + (np.roll(hues, 1) + np.roll(hues, -1)) / 2, greys] / len(hue)

    return np.sqrt([histogram(glimpse.rgba) for glimpse in glimpses])


def dinov2():
    import torch
    from transformers import AutoModel

    torch.set_num_threads(1)
    model = AutoModel.from_pretrained("facebook/dinov2-small").eval()

    def describe(glimpses):
        """The class token, and the mean of the patches on the object."""
        crops = np.array(
            [cv2.resize(one.rgba, (DINO_SIDE,) * 2, interpolation=cv2.INTER_CUBIC) for one in glimpses]
        )
        pixels = torch.tensor((crops[..., :3] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).float()
        with torch.inference_mode():
            tokens = np.concatenate(
                [model(part).last_hidden_state for part in pixels.permute(0, 3, 1, 2).split(10)]
            )
        inside = crops[..., 3].reshape(len(crops), 7, 14, 7, 14).mean(axis=(2, 4)).reshape(-1, 49, 1)
        return np.hstack([unit(tokens[:, 0]), unit((tokens[:, 1:] * inside).sum(axis=1))])

    return describe


def compare(development, scored, taught):
    shipped, tracks = load_features(SHIPPED_FEATURES), simulated_tracks(CLIPS, seed=1)
    methods = {
        "hue histogram": hue_histograms,
        "hue histogram, fourth roots": lambda seen: np.sqrt(hue_histograms(seen)),
        "DINOv2-small": dinov2(),
        "colourising network alone": lambda seen: patterns(seen, shipped.weights),
        "colours and outline alone": lambda seen: np.hstack(
            [0.6 * colours(seen, shipped.palette), 0.7 * outlines(seen)]
        ),
        "network, colours and outline": lambda seen: for_identity(
            colours(seen, shipped.palette), patterns(seen, shipped.weights), outlines(seen)
        ),
    }
    moving = [glimpse for track in tracks for glimpse in track]
    own_track = np.repeat(np.arange(len(tracks)), [len(track) for track in tracks])
    still = [one for table in development + scored for views in table.values() for one in views if one]
    for name, describe in methods.items():
        began = time.process_time()
        measures = describe(still)
        print(f"{name}: {1000 * (time.process_time() - began) / len(still):.2f} ms an object", flush=True)
        fitted = describe(moving)
        mapped = [
            project(measures, steadiest(fitted, tracks, own_track, caution=caution)) for caution in CAUTIONS
        ]
        choices = {"as it is": [measures], f"map fitted on {CLIPS} clips": mapped}
        if name == list(methods)[-1]:
            choices["shipped map"] = [project(measures, shipped.identity)]
        for label, variants in choices.items():
            runs = [
                _score(dict(zip(still, unit(one), strict=True)), development, scored, taught)
                for one in variants
            ]
            print(f"  {label}: {max(runs)[1]}")


def _score(vectors, development, scored, taught):
    """The share found on the development objects, by which variants are chosen, and the scored result."""
    known, unknown = _likenesses(development, vectors, taught)
    threshold = np.percentile(unknown, 100 - FALSE_MATCHES)
    own, strangers = _likenesses(scored, vectors, taught)
    return np.mean(known > threshold), (
        f"{np.mean(own > threshold):.1%} of {len(own)} found again, "
        f"{np.mean(strangers > threshold):.1%} of {len(strangers)} strangers matched; "
        f"{np.mean(own > np.percentile(strangers, 98)):.1%} found where exactly 2% match"
    )


def _likenesses(tables, vectors, taught):
    """Of each taught object to its showing (-1 if another is liker), and of each stranger to the likest."""
    own, strangers = [], []
    for table in tables:
        showings = {name: vectors[views[0]] for name, views in list(table.items())[:taught] if views[0]}
        for rank, (name, views) in enumerate(table.items()):
            for view in views[rank < taught :]:
                likest, whose = (
                    max((vectors[view] @ one, by) for by, one in showings.items()) if view else (-1, "")
                )
                (own if rank < taught else strangers).append(
                    likest if rank >= taught or whose == name else -1
                )
    return np.array(own), np.array(strangers)
