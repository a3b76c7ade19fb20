import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from linkbot.body.bells import SIDES, TICKS, VERBS, bell_episodes, bell_motion, odd_scene_episodes
from linkbot.motion.naming import name_motion
from linkbot.motion.rehearsal import Attempt, attempts, check_attempt, rehearse
from linkbot.values.episode import Motion
from linkbot.values.errors import RefusalError
from linkbot.values.scene import hue_features

RED_GREEN = hue_features({"left": 0, "right": 120})
BEHAVIOURS = list(itertools.product(VERBS, SIDES, TICKS))


def turned(scene, **degrees):
    hues = {
        p: np.degrees(np.arctan2(scene[f"{p}_sin"], scene[f"{p}_cos"])) + off for p, off in degrees.items()
    }
    return hue_features(hues)


@pytest.mark.parametrize(("left", "right"), [(0, 0), (12, 12), (12, -12), (-12, 12), (-12, -12)])
def test_all_patterns_come_out_whatever_the_cameras_error(bells, left, right):
    for episode in bell_episodes():
        made, wanted = (
            rehearse(bells, episode.words, turned(episode.scene, left=left, right=right)),
            episode.motion,
        )
        gaps = [
            np.abs(made.at(wanted.times - skipped * bells.tick) - wanted.poses).max() for skipped in range(3)
        ]
        assert min(gaps) < 0.04, episode.name


def test_fresh_odd_scenes_bring_the_right_behaviour(bells):
    for episode in odd_scene_episodes(seed=99):
        assert name_motion(bells, rehearse(bells, episode.words, episode.scene)) == name_motion(
            bells, episode.motion
        )


def test_a_rehearsal_runs_from_rest_to_rest_without_dead_time(bells):
    made = rehearse(bells, ("hit", "red", "slowly"), RED_GREEN)
    np.testing.assert_array_equal(made.poses[[0, -1]], [bells.rest_pose] * 2)
    np.testing.assert_allclose(made.times, 0.24 * np.arange(len(made.times)))
    assert 0.01 < np.abs(made.poses[1] - bells.rest_pose).max() < 0.15
    np.testing.assert_array_equal(made.poses, rehearse(bells, ("hit", "red", "slowly"), RED_GREEN).poses)


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "don't hit red slowly",
        "hit",
        "hit red",
        "slowly red hit",
        "hit point left fast",
        "hit left right fast",
    ],
)
def test_what_is_not_a_sentence_is_refused(bells, sentence):
    with pytest.raises(RefusalError):
        rehearse(bells, tuple(sentence.split()), RED_GREEN)


def test_a_scene_that_cannot_be_seen_is_refused(bells):
    for scene in ({}, RED_GREEN | {"left_sin": float("nan")}):
        with pytest.raises(RefusalError, match="cannot see"):
            rehearse(bells, ("hit", "left", "fast"), scene)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda moves: 0.01 * moves, "no motion"),
        (lambda moves: moves[np.minimum(np.arange(len(moves)), 15)], "never come back"),
        (lambda moves: np.roll(moves, 2, axis=1), "like none"),
    ],
)
def test_a_motion_that_comes_out_wrong_is_refused(bells, spoil, reason):
    (attempt,) = attempts(bells, [("hit", "left", "fast")], bells.see(RED_GREEN)[None])
    with pytest.raises(RefusalError, match=reason):
        check_attempt(bells, replace(attempt, poses=bells.rest_pose + spoil(attempt.poses - bells.rest_pose)))


@pytest.mark.parametrize(
    ("words", "word"),
    [("hit right fast", "right"), ("point left fast", "point"), ("hit red slowly", "slowly")],
)
def test_a_motion_that_contradicts_its_sentence_is_refused(bells, words, word):
    (attempt,) = attempts(bells, [("hit", "left", "fast")], bells.see(RED_GREEN)[None])
    with pytest.raises(RefusalError, match=f"does not fit the word {word}"):
        check_attempt(bells, Attempt(tuple(words.split()), attempt.scene, attempt.poses))


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
@pytest.mark.parametrize("rate", [4, 12.5, 100])
def test_measured_motions_are_named(bells, behaviour, rate):
    random, exact = np.random.default_rng(0), bell_motion(*behaviour)
    times = np.arange(-2, 1.08 * exact.duration + 3, 1 / rate)
    poses = exact.at(times / 1.08) + random.normal(0, 0.01, (len(times), 10)) + random.normal(0, 0.02, 10)
    with_head = np.column_stack([poses[:, ::-1], np.sin(times)])
    assert name_motion(bells, Motion((*exact.joints[::-1], "HeadYaw"), times + 1e9, with_head)) == behaviour


def test_other_motions_have_no_name(bells):
    left, right = bell_motion("hit", "left", "fast"), bell_motion("hit", "right", "fast")
    rest = bells.rest_pose
    others = {
        "still": np.tile(rest, (31, 1)),
        "both arms": left.poses + right.poses - rest,
        "a third of the size": rest + (left.poses - rest) / 3,
        "stopped half-way": left.poses[np.minimum(np.arange(31), 10)],
        "broken sensor": left.poses * np.nan,
    }
    for label, poses in others.items():
        assert name_motion(bells, replace(left, poses=poses)) is None, label
    assert name_motion(bells, replace(left, times=4 * left.times)) is None
    assert name_motion(bells, Motion(left.joints, left.times[:1], left.poses[:1])) is None


def test_it_waits_and_then_obeys(bells):
    scene, words = bells.see(RED_GREEN)[None], ("point", "green", "fast")
    waiting = bells.network.run(bells.settled(scene), bells.cues(scene, 5000))
    assert np.abs(bells.joint_scale.outward(waiting.poses) - bells.rest_pose).max() < 0.01
    poses = bells.joint_scale.outward(
        bells.network.run(waiting.end, bells.cues(scene, 90, [words])).poses[:, 0]
    )
    assert name_motion(bells, Motion(bells.joints, 0.24 * np.arange(90), poses)) == ("point", "right", "fast")


def test_the_live_path_loads_no_compiler_or_plotting():
    code = (
        "import sys, linkbot.storage.motion_model, linkbot.motion.rehearsal, linkbot.motion.naming;"
        "print({'numba', 'scipy', 'torch', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
