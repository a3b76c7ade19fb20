"""The bells' colours, from pixels alone. In a hard image none is missed; in a hopeless one none is wrong."""

import itertools

import cv2
import numpy as np
import pytest

from linkbot.body import bells
from linkbot.body.guard import Guard
from linkbot.values.sensing import Picture
from linkbot.vision.watcher import Watcher

SCENES = ("red,green", "green,blue", "blue,red", "blue,blue", "yellow,orange", "cyan,purple", "none,red")
TINTS = {
    "white": (1, 1, 1),
    "tungsten": (1, 0.8, 0.6),
    "sky": (0.7, 0.85, 1),
    "fluorescent": (0.85, 1, 0.8),
    "pink": (1, 0.75, 0.9),
}


@pytest.fixture(scope="module")
def photos(nao):
    return {scene: nao.photo(scene) for scene in SCENES}


def truth(scene):
    return {
        side: colour for side, colour in zip(bells.SIDES, scene.split(","), strict=True) if colour != "none"
    }


def placed(objects):
    return {thing.place: thing.colour for thing in objects if thing.place and thing.colour}


def noisy(image, sigma, seed=0):
    return image + np.random.default_rng(seed).normal(0, sigma, image.shape)


def test_each_bell_is_found_where_it_stands(nao, photos):
    for scene, photo in photos.items():
        seen = nao.look(photo)
        for thing, bell in zip(seen, nao.layout.arrange(scene), strict=True):
            assert (thing.name, thing.place) == (bell.name, bell.place)
            assert thing.position == pytest.approx(bell.position, abs=0.005)


@pytest.mark.parametrize("tint", TINTS)
@pytest.mark.parametrize("level", [0.2, 0.5, 1, 1.3])
def test_light_of_any_usual_level_and_tint(nao, photos, tint, level):
    for scene, photo in photos.items():
        assert placed(nao.look(noisy(photo * level * TINTS[tint], 2))) == truth(scene), scene


@pytest.mark.parametrize("sigma", [5, 15, 30])
def test_sensor_noise(nao, photos, sigma):
    for scene, photo in photos.items():
        seen = nao.look(noisy(photo, sigma))
        assert placed(seen) == truth(scene)
        assert len(seen) == len(truth(scene))


def test_blur_and_compression(nao, photos):
    for scene, photo in photos.items():
        jpeg = cv2.imencode(".jpg", cv2.blur(photo, (7, 3)), [cv2.IMWRITE_JPEG_QUALITY, 25])[1]
        assert placed(nao.look(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))) == truth(scene)


def test_hopeless_images_give_no_wrong_colour(nao, photos):
    tints = [*TINTS.values(), (1, 0.55, 0.25), (0.3, 0.5, 1), (1, 0.1, 0.1), (0.2, 1, 0.2)]
    watcher = nao.watcher()
    for (scene, photo), tint, level, sigma in itertools.product(
        photos.items(), tints, [0.02, 0.06, 1, 1.8, 2.5, 5], [2, 25]
    ):
        if level == 5 and tint == tints[-1]:
            continue  # the table then looks all but white, so that nothing in the image tells of the tint
        image = np.clip(noisy(photo * float(level) * tint, sigma), 0, 255).astype(np.uint8)
        seen = placed(watcher.look(image, nao.rest))
        assert seen.items() <= truth(scene).items(), (scene, tint, level, sigma)


@pytest.mark.parametrize("light", [(0.5, 0.2, -0.8), (0, 0.8, -0.6), (-0.7, -0.3, -0.6)])
def test_shadows_of_the_robot_and_the_bells(nao, light):
    for scene in ("red,green", "blue,yellow"):
        assert placed(nao.look(nao.photo(scene, light=light))) == truth(scene)


def test_a_shadow_across_half_the_table(nao, photos):
    for (scene, photo), edge in itertools.product(photos.items(), [80, 160, 240]):
        shade = np.where(np.arange(320) < edge, 0.35, 1)[:, None]
        assert placed(nao.look(photo * shade)) == truth(scene)


def test_clutter_is_never_taken_for_a_bell(nao, photos):
    random = np.random.default_rng(0)
    for scene, photo in [*photos.items()] * 6:
        image = photo.copy()
        for _ in range(6):
            colour = random.permutation([20, 220, random.integers(256)]).tolist()
            x, y = random.integers((320, 240)).tolist()
            cv2.line(image, (x, y), random.integers((320, 240)).tolist(), colour, 5)  # pens and cables
            cv2.circle(image, (y, x % 240), int(random.integers(3, 12)), colour[::-1], -1)  # sweets
        cv2.rectangle(image, (110, 0), (210, 45), random.permutation([20, 30, 220]).tolist(), -1)  # a book
        bell = cv2.dilate((np.ptp(photo, axis=2) > 70).astype(np.uint8), np.ones((9, 9))) > 0
        image[bell] = photo[bell]  # the clutter lies on the table, so the bells are in front of it
        seen = nao.look(image)
        assert placed(seen) == truth(scene)
        assert {bell.name for bell in nao.layout.arrange(scene)} <= {thing.name for thing in seen}


@pytest.mark.parametrize("size", [(80, 60), (160, 120), (333, 250), (640, 480), (1280, 960)])
def test_any_image_size(nao, size):
    assert placed(nao.look(nao.photo("blue,red", size=size))) == truth("blue,red")


def test_a_wide_image_is_the_middle_of_the_view(nao):
    assert placed(nao.look(nao.photo("blue,red", size=(640, 480))[60:-60])) == truth("blue,red")


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2), (240, 320)])
def test_an_image_of_nothing_shows_nothing(nao, shape):
    for level in (0, 128, 255):
        assert nao.look(noisy(np.full((*shape, 3), level), 8)) == ()


@pytest.mark.parametrize("scene", ["red,green", "blue,blue", "none,none"])
def test_the_robots_own_blue_arm_changes_nothing(nao, scene):
    guard = Guard(nao.robot, nao.layout.table)
    motions = itertools.starmap(bells.bell_motion, itertools.product(bells.VERBS, bells.SIDES, bells.TICKS))
    poses = np.concatenate([guard.whole_body(motion, nao.rest).poses for motion in motions])
    watcher, fresh = nao.watcher(), nao.watcher
    for number, (pose, image) in enumerate(zip(poses, nao.film(scene, poses), strict=True)):
        seen = watcher.look(image, pose)
        assert placed(seen) == truth(scene)
        assert len(seen) == len(truth(scene))
        if number % 7 == 0:  # without a memory, a hidden bell may be missed but not mistaken
            assert placed(fresh().look(image, pose)).items() <= truth(scene).items()


@pytest.mark.parametrize("robot", ["nao", "icub"])
@pytest.mark.parametrize("background", [0, 128, 255])
def test_a_plain_red_square_is_red(request, robot, background):
    studio = request.getfixturevalue(robot)
    for (height, width), share, across in itertools.product(
        [(240, 320), (480, 640), (64, 64), (720, 1280)], [0.12, 0.25, 0.5, 0.8], [0.3, 0.5, 0.8]
    ):
        image, side = np.full((height, width, 3), background), round(share * height)
        top, left = (height - side) // 2, round(across * (width - side))
        image[top : top + side, left : left + side] = 255, 0, 0
        assert [thing.name for thing in studio.look(image)] == ["red"], (width, share, across)


def test_images_become_scenes_and_their_absence_a_fault(nao, photos):
    sent = []
    watcher = Watcher(lambda topic, value: sent.append((topic, value)), nao.robot, nao.layout)
    assert "No camera image" in watcher.fault(5)
    watcher.on_image(Picture(0, photos["red,green"]), 5)
    ((topic, scene),) = sent
    assert (topic, scene.stamp, set(scene.hues())) == ("scene", 5, {"left", "right"})
    assert watcher.fault(6) == ""
