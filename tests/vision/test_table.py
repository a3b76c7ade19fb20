"""Marked and coloured blocks on iCub's table, from pixels alone."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from linkbot.body.skills import Skills
from linkbot.values.meaning import Predicate
from linkbot.values.situation import Situation

ROW = "guitar,red,violin,blue"


def names(objects):
    return [thing.name for thing in objects]


@pytest.fixture(scope="module")
def photo(icub):
    return icub.photo(ROW)


def test_every_object_is_found_well_enough_to_grasp_wherever_it_may_be_put(icub):
    random, layout = np.random.default_rng(0), icub.layout
    spots = [(x, y) for x in (0.21, 0.32, 0.43) for y in (-0.22, -0.075, 0.075, 0.22)]
    spots[0] = 0.21, -0.18  # the corner itself is out of view, so nothing is put there
    for _ in range(4):
        chosen = random.permutation(spots)
        objects = [layout.standing(name, *spot) for name, spot in zip(layout.names, chosen, strict=False)]
        seen = {thing.name: thing for thing in icub.look(icub.photo(objects))}
        assert sorted(seen) == sorted(layout.names)
        for thing in objects:
            assert math.dist(seen[thing.name].position, thing.position) < 0.003, thing
            assert seen[thing.name].place == thing.place


@pytest.mark.parametrize(
    ("gains", "sigma"), [((0.25, 0.25, 0.25), 3), ((1, 0.8, 0.6), 8), ((0.8, 1, 1.2), 8), ((1, 1, 1), 20)]
)
def test_light_and_noise(icub, photo, gains, sigma):
    noise = np.random.default_rng(0).normal(0, sigma, photo.shape)
    assert names(icub.look(photo * gains + noise)) == ROW.split(",")


@pytest.mark.parametrize("size", [(320, 240), (1280, 960)])
def test_other_image_sizes(icub, photo, size):
    assert names(icub.look(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))) == ROW.split(",")


def test_shadows(icub):
    assert names(icub.look(icub.photo(ROW, light=(0.3, -0.5, -0.8)))) == ROW.split(",")


def test_a_colour_with_no_name_is_only_a_block(icub):
    orange = replace(icub.layout.standing("red", 0.32, 0), hue=28)
    (seen,) = icub.look(icub.photo([orange]))
    assert (seen.name, seen.colour) == ("block", "")


def test_a_marker_that_is_held_up_to_the_camera_is_not_on_the_table(icub):
    raised = replace(icub.layout.standing("guitar", 0.25, 0), position=(0.25, 0, 0.05))
    assert icub.look(icub.photo([raised])) == ()


@pytest.mark.parametrize("name", ["blue", "violin"])
def test_an_object_is_remembered_under_the_hand_and_forgotten_once_its_spot_shows_bare(icub, name):
    objects = icub.layout.arrange(ROW)
    motion = (
        Skills(icub.robot, icub.layout)
        .plan(Predicate("touch", ("violin",)), Situation(icub.rest, objects))
        .motion
    )
    poses, watcher = motion.poses[: len(motion.poses) // 2 : 2], icub.watcher()
    images = icub.film(objects, poses)
    for pose, image in zip(poses, images, strict=True):
        assert names(watcher.look(image, pose)) == ROW.split(",")
    assert any(name not in names(icub.watcher().look(*each)) for each in zip(images, poses, strict=True))
    left = [thing for thing in objects if thing.name != name]
    assert names(watcher.look(icub.photo(left), icub.rest)) == names(left)
