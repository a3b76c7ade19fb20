import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bagging import START, header, linkbot, message, write_bag

from linkbot.evaluation.ware_studio import WareStudio, simulated_videos
from linkbot.storage.feature_model import SHIPPED_FEATURES, load_features
from linkbot.storage.profile import Profile
from linkbot.storage.shown_objects import ShownObjects
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import SceneObject, name_objects
from linkbot.vision.objects.blobs import find_blobs
from linkbot.vision.objects.categories import form_categories, tokens_of
from linkbot.vision.objects.features import Look
from linkbot.vision.objects.naming import Naming
from linkbot.vision.objects.recogniser import Recogniser
from linkbot.vision.objects.shown import Shown
from linkbot.vision.objects.tracks import follow

NAMES = ["mug1", "can1", "bowl1", "bottle1", "box1"]
STORED = Path(__file__).parents[1] / "stored" / "object-000001.safetensors"


@pytest.fixture(scope="module")
def blobs():
    """Each object's blob in two shots, on a table that is not the simulator's."""
    studio, shots = WareStudio(NAMES, np.random.default_rng(3)), []
    for _ in range(2):
        poses = studio.scatter(NAMES)
        found = list(find_blobs(studio.shoot(poses), studio.view, studio.layout.table))
        shots.append(
            [blob for name in NAMES for blob in found if math.dist(blob.spot, poses[name][:2]) < 0.02]
        )
        assert len(found) == len(shots[-1]) == len(NAMES)
    for bare in (studio.shoot({}), *(np.full((480, 640, 3), grey, np.uint8) for grey in (0, 255))):
        assert not list(find_blobs(bare, studio.view, studio.layout.table))
    studio.close()
    return shots


def test_objects_are_told_apart_in_another_pose_and_light_and_twins_share_the_name(blobs):
    features = load_features(SHIPPED_FEATURES)
    shown = [Shown(rank, ("my", NAMES[rank]), (blob.glimpse,)) for rank, blob in enumerate(blobs[0][:3])]
    looks = features.describe([blob.glimpse for blob in (*blobs[1], blobs[1][0])])
    verdicts = Recogniser(features, shown).judge(looks, [None] * len(looks))
    assert [verdict.shown for verdict in verdicts] == [*shown, None, None, shown[0]]


def test_a_track_outlasts_a_hand_only_with_patience():
    studio = WareStudio(["mug1"], np.random.default_rng(0))
    poses = [{} if step % 2 else {"mug1": np.array([0.33, 0, step])} for step in range(5)]
    video = [(studio.shoot(pose), studio.view) for pose in poses]
    studio.close()
    assert [list(map(len, follow(video, studio.layout.table, patience))) for patience in (0, 1)] == [[], [3]]


def test_no_name_in_a_scene_is_the_start_of_another():
    things = [
        SceneObject(name, "", 0, (0, -rank, 0))
        for rank, name in enumerate(["mug", "mug_my", "can_my", "can_my"])
    ]
    assert [thing.name for thing in name_objects(things)] == ["mug_1", "mug_my", "can_my_3", "can_my_4"]


def test_categories_form_with_no_word_said():
    random, kinds = np.random.default_rng(0), np.arange(30) % 3
    senses = {"seen": tokens_of(random.normal(6 * np.eye(3)[kinds]), 12, 2)}
    found = form_categories(senses, 3).mixtures(senses).argmax(axis=1)
    assert len(set(found)) == len(set(zip(found, kinds, strict=True))) == 3


def test_the_grasp_tells_apart_what_looks_alike():
    look = Look(np.ones(1), np.zeros(7))
    naming = Naming([(("a", "sponge"), [look], (0.1, 0.1)), (("a", "brick"), [look], (-0.1, -0.1))])
    assert [naming.noun(look, felt) for felt in [(0.08, 0.1), (-0.1, -0.08), ()]] == ["sponge", "brick", ""]
    assert naming.noun(replace(look, form=np.full(7, 9.0)), (0.1, 0.1)) == ""


def test_a_stored_object_opens_and_a_damaged_one_is_named(tmp_path):
    shelf = ShownObjects(Profile("one", str(tmp_path)))
    shelf.folder.mkdir(parents=True)
    file = Path(shutil.copy(STORED, shelf.folder))
    (shown,) = shelf.load()
    assert (shown.name, len(shown.glimpses), len(shown.felt)) == (("my", "mug"), 1, 2)
    file.write_bytes(STORED.read_bytes()[:500])
    with pytest.raises(LinkbotError, match=f"{file.name} is damaged"):
        shelf.load()
    shelf.forget(shown)
    assert (shelf.load(), shelf.next_number()) == ([], 2)


def test_features_adapt_to_a_bag(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    images = [
        (
            at,
            "/image",
            message("sensor_msgs/Image", header(START + at), 480, 640, "rgb8", 0, 1920, rgb.ravel()),
        )
        for at, (rgb, _) in enumerate(next(simulated_videos(1, seed=5)))
    ]
    short = linkbot("features", write_bag(tmp_path / "short", images[:1]))
    assert short.exit_code and "record objects being turned" in short.output
    result = linkbot("features", write_bag(tmp_path / "bag", images), "--clips", 1, "--steps", 20)
    assert result.exit_code == 0, result.output
    adapted, shipped = ShownObjects(Profile("default")).features(), load_features(SHIPPED_FEATURES)
    assert 0 < np.abs(adapted.weights[1][0] - shipped.weights[1][0]).max() < 0.1
