"""Objects learned by showing: finding them again, speed, naming new ones, and other features for comparison.

    python benchmarks/objects.py [--tables 20] [--compare] [--unfamiliar] [--develop]

The network trained on objects numbered from 100000, thresholds were set on those from 10000 (`--develop`),
and those scored here are numbered from 30000. `--compare` needs torch and transformers, and downloads DINOv2.
"""

import argparse
import math
import tempfile
import time
from collections import Counter

import cv2
import numpy as np
from object_baselines import compare
from threadpoolctl import threadpool_limits

from linkbot.body.layout import load_layout
from linkbot.body.wares import KINDS, ware_named
from linkbot.evaluation.ware_studio import WareStudio, simulated_videos
from linkbot.storage.feature_model import SHIPPED_FEATURES, load_features
from linkbot.storage.profile import Profile
from linkbot.storage.shown_objects import ShownObjects
from linkbot.values.event import Event
from linkbot.values.sensing import Picture
from linkbot.vision.objects.blobs import find_blobs
from linkbot.vision.objects.learner import Learner
from linkbot.vision.objects.naming import Naming
from linkbot.vision.objects.tracks import follow
from linkbot.vision.objects.training import fit_features

TAUGHT, ROUNDS, NEAR = 10, 4, 0.04
DEVELOPMENT, SCORED = 10000, 30000
UNFAMILIAR = ("mug", "bottle")


class Eye:
    """The vision node's part on a profile, fed one image every two seconds."""

    def __init__(self, studio, folder):
        self.now, self.sent = 0.0, {}
        shelf = ShownObjects(Profile("bench", folder))
        self.part = Learner(self.sent.__setitem__, studio.robot, studio.layout, shelf, False, True)

    def see(self, image):
        self.now += 2
        self.part.on_image(Picture(self.now, image), self.now)
        return self.sent["scene"].objects

    def show(self, image, name):
        self.part.on_object_lesson(Event(0, "learn", fields={"name": name, "how": "another"}), self.now)
        self.see(image)


def tables(first, count):
    """Each has ten objects to teach, each shown alone, and ten strangers. Then all turn up at random."""
    for table in range(count):
        random, numbers = (
            np.random.default_rng([first, table]),
            first + 2 * TAUGHT * table + np.arange(2 * TAUGHT),
        )
        names = [f"{list(KINDS)[number % len(KINDS)]}{number}" for number in numbers]
        studio = WareStudio(names, random)
        groups = [[name] for name in names[:TAUGHT]]
        groups += [half.tolist() for _ in range(ROUNDS) for half in np.split(random.permutation(names), 2)]
        shots = [(poses, studio.shoot(poses)) for poses in map(studio.scatter, groups)]
        yield studio, names, shots
        studio.close()


def glimpses_of(studio, shots):
    """Each object's glimpse in each shot, the first being its showing; None where it was not found."""
    found = {}
    for poses, image in shots:
        blobs = [blob for blob in find_blobs(image, studio.view, studio.layout.table) if blob.whole]
        for name, pose in poses.items():
            near = [blob.glimpse for blob in blobs if math.dist(blob.spot, pose[:2]) < NEAR]
            found.setdefault(name, []).append(max(near, key=lambda one: one.rgba[..., 3].sum(), default=None))
    return found


def find_again(studio, names, shots, tally, seconds, errors):
    own = {name: f"{ware_named(name).kind}_my-{name}" for name in names[:TAUGHT]}
    empty = studio.shoot({})
    with tempfile.TemporaryDirectory() as folder:
        eye = Eye(studio, folder)
        for name, (_, image) in zip(own, shots, strict=False):
            eye.show(image, f"my {name} {ware_named(name).kind}")
        eye = Eye(studio, folder)  # a restart
        for poses, image in shots[TAUGHT:]:
            tally["phantoms"] += len(eye.see(empty))
            began = time.process_time()
            things = eye.see(image)
            seconds.append(time.process_time() - began)
            for name, pose in poses.items():
                near = [thing for thing in things if math.dist(thing.position[:2], pose[:2]) < NEAR]
                errors += [math.dist(thing.position[:2], pose[:2]) for thing in near]
                called = [thing.name for thing in near if "_my-" in thing.name]
                group = "taught" if name in own else "strangers"
                tally[group] += 1
                tally["found"] += own.get(name) in called
                tally[f"false {group}"] += any(f"-{name}_" not in f"{one}_" for one in called)
        other = WareStudio(list(own), np.random.default_rng(ware_named(names[0]).seed))
        eye.see(empty)
        things = eye.see(other.shoot(poses := other.scatter(list(own))))
        other.close()
        tally["moved"] += len(own)
        tally["found moved"] += sum(
            thing.name == own[name] and math.dist(thing.position[:2], poses[name][:2]) < NEAR
            for name in own
            for thing in things
        )


def unfamiliar_features():
    """The shipped network, with its maps fitted again on video that lacks two of the kinds."""
    shipped, kinds = load_features(SHIPPED_FEATURES), [kind for kind in KINDS if kind not in UNFAMILIAR]
    table = load_layout("table").table
    tracks = [track for video in simulated_videos(25, 2, kinds) for track in follow(video, table)]
    return fit_features(tracks, shipped.weights, shipped.palette, 0)


def name_new(seen, features, asked=KINDS):
    looks, random = features.describe, np.random.default_rng(0)
    views = {name: [one and looks([one])[0] for one in glimpses] for name, glimpses in seen.items()}
    kinds = {kind: [name for name in views if name.startswith(kind) and views[name][0]] for kind in KINDS}

    def trial(each, taught_kinds, asked_kinds):
        taught = {name: kind for kind in taught_kinds for name in random.choice(kinds[kind], each, False)}
        naming = Naming([(("a", kind), views[name][:1], ()) for name, kind in taught.items()])
        asked = [name for name in views if name not in taught and ware_named(name).kind in asked_kinds]
        nouns = [(name, views[name][-1] and naming.noun(views[name][-1])) for name in asked]
        return [
            "unsure" if not noun else "right" if name.startswith(noun) else "wrong" for name, noun in nouns
        ]

    def shares(outcomes):
        return ", ".join(
            f"{outcomes.count(one) / len(outcomes):.1%} {one}" for one in ("right", "wrong", "unsure")
        )

    for each in (1, 3, 5, 10):
        outcomes = [outcome for _ in range(12) for outcome in trial(each, KINDS, asked)]
        print(f"New instances, {each} of each kind shown: {shares(outcomes)} (target: 90% right)")
    outcomes = [
        one for kind in asked for one in trial(5, [other for other in KINDS if other != kind], [kind])
    ]
    print(f"A kind never shown, 5 of each other kind shown: {shares(outcomes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--compare", action="store_true", help="only the comparison of features")
    parser.add_argument("--develop", action="store_true", help="use the objects that thresholds are set on")
    parser.add_argument("--unfamiliar", action="store_true", help="also name kinds that the video lacks")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    first = DEVELOPMENT if options.develop else SCORED
    if options.compare:
        sets = (tables(DEVELOPMENT, options.tables // 5), tables(first, options.tables // 2))
        compare(*([glimpses_of(studio, shots) for studio, _, shots in one] for one in sets), TAUGHT)
        return
    tally, seconds, errors, seen = Counter(), [], [], {}
    for studio, names, shots in tables(first, options.tables):
        find_again(studio, names, shots, tally, seconds, errors)
        seen |= glimpses_of(studio, shots)
    for label, count, among, target in (
        ("Found again after one showing and a restart", "found", "taught", "95%"),
        ("Strangers taken for a taught object", "false strangers", "strangers", "under 2%"),
        ("Taught objects taken for one another", "false taught", "taught", "under 2%"),
        ("Found again on another table, of any colour", "found moved", "moved", "none"),
    ):
        print(
            f"{label}: {tally[count] / tally[among]:.1%}, {tally[count]} of {tally[among]} (target: {target})"
        )
    print(f"Things seen on {len(seconds)} empty tables: {tally['phantoms']}")
    print(
        "Error of position: median {:.0f} mm, 95% within {:.0f}".format(
            *1000 * np.percentile(errors, [50, 95])
        )
    )
    print(f"Ten objects in view: {1 / np.mean(seconds):.0f} frames a second of one core (target: 10)")
    name_new(seen, load_features(SHIPPED_FEATURES))
    if options.unfamiliar:
        print(f"Only {' and '.join(UNFAMILIAR)}, with maps fitted on video that has neither:")
        name_new(seen, unfamiliar_features(), UNFAMILIAR)


if __name__ == "__main__":
    main()
