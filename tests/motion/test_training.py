from dataclasses import replace

import numpy as np
import pytest

from linkbot.api import motion
from linkbot.api.motion import PRESETS, Episode, LinkbotError, Motion, RefusalError, TrainingSettings
from linkbot.body.bells import bell_episodes
from linkbot.motion.analysis import expected_spread
from linkbot.motion.gestures import REST, demonstrate, gesture
from linkbot.motion.lessons import plan_course
from linkbot.motion.protocols import paper
from linkbot.motion.settings import changed

FEW = ("wave left quickly", "lift right quickly")
BRIEF = TrainingSettings(updates=800, persist=False)


@pytest.fixture(scope="module")
def model():
    return motion.train(demonstrate(FEW), settings=BRIEF).model


def exact(*sentences):
    return [Episode(sentence, tuple(sentence.split()), gesture(sentence)) for sentence in sentences]


def sweep_to(name, words, end, scene=None, back=True):
    times = np.linspace(0, 4, 41)
    poses = np.outer(np.sin(np.pi * times / (4 if back else 8)) ** 2, end)
    return Episode(name, words, Motion(("a", "b"), times, poses), scene or {})


@pytest.mark.slow
def test_a_third_of_the_bell_patterns_teach_them_all():
    unseen = motion.evaluate(motion.train("bells-48", seed=300).model, "bells").summary()["unseen"]
    assert unseen["right"] == unseen["named_right"] == unseen["episodes"] == 96
    assert unseen["worst_paper_rmse"] < 0.027


def test_the_same_seed_gives_the_same_network():
    first, again, other = (
        motion.train(
            demonstrate(FEW), seed=seed, settings=changed(BRIEF, {"updates": 30})
        ).model.network.weights
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_variance_layer_learns_where_repeats_differ():
    episodes = [sweep_to(f"{size}", ("go",), [size, 1]) for size in (0.8, 1.0, 1.2)]
    trained = motion.train(episodes, settings=BRIEF).model
    uneven, even = expected_spread(trained, ("go",), np.zeros(0))[round(2 / trained.tick)]
    assert uneven == pytest.approx(np.std([0.8, 1.0, 1.2]), rel=0.4)
    assert even < uneven / 2


def test_a_motion_follows_a_scene_in_any_units():
    episodes = [sweep_to(f"{x}", ("reach",), [1, (x - 320) / 300], {"x": x}) for x in range(20, 621, 100)]
    trained = motion.train(episodes, settings=BRIEF).model
    for x in (170, 470):
        poses = motion.rehearse(trained, "reach", {"x": x}).poses
        assert poses[poses[:, 0].argmax(), 1] == pytest.approx((x - 320) / 300, abs=0.08)
    with pytest.raises(RefusalError):
        motion.rehearse(trained, "reach", {"x": 5000})


def test_motions_that_start_or_end_elsewhere_get_a_way_there_and_back():
    up = sweep_to("up", ("up",), [1, 0], back=False)
    down = replace(up, name="down", words=("down",), motion=replace(up.motion, poses=up.motion.poses[::-1]))
    episodes = [up, down, sweep_to("out", ("out",), [0, 1])]
    trained = motion.train(episodes, settings=BRIEF).model
    scores = motion.evaluate(trained, episodes)
    assert scores.summary()["right"] == scores.summary()["named_right"] == 3
    assert scores.summary()["worst_rmse"] < 0.03
    assert np.abs(np.diff(motion.rehearse(trained, "down").poses, axis=0)).max() < 0.4


def test_contradictory_demonstrations_are_reported_and_refused():
    episodes = [
        *demonstrate(FEW, repeats=1),
        replace(exact("stir right quickly")[0], words=tuple(FEW[0].split())),
    ]
    trained = motion.train(episodes, settings=BRIEF).model
    assert list(trained.unlearned) == [tuple(FEW[0].split())]
    with pytest.raises(RefusalError, match="did not manage"):
        motion.rehearse(trained, FEW[0])
    assert motion.name(trained, motion.rehearse(trained, FEW[1])) == FEW[1]


def test_an_interrupt_keeps_the_best_network_so_far():
    def interrupt(done, planned, rmse):
        if done == 250:
            seen.append(rmse)
            raise KeyboardInterrupt

    seen = []
    training = motion.train(demonstrate(FEW), progress=interrupt)
    assert (training.interrupted, training.updates) == (True, 250)
    assert training.rmse <= seen[0] < 0.1
    assert motion.evaluate(training.model, exact(*FEW)).summary()["rmse"] < 0.15


def test_an_added_motion_may_be_larger_and_leaves_the_old_ones_alone(model):
    before, weights = [motion.rehearse(model, sentence) for sentence in FEW], model.network.weights.copy()
    large = [
        replace(
            one,
            words=("stir", "hard"),
            motion=replace(one.motion, poses=REST + 4 * (one.motion.poses - REST)),
        )
        for one in demonstrate(("stir right slowly",))
    ]
    grown = motion.add(model, large).model
    assert not grown.unlearned
    assert motion.evaluate(grown, large).summary()["right"] == 3
    for sentence, old in zip(FEW, before, strict=True):
        new = motion.rehearse(grown, sentence)
        assert (
            min(np.abs(new.at(old.times + shift * model.tick) - old.poses).max() for shift in (-1, 0, 1))
            < 0.06
        )
    np.testing.assert_array_equal(model.network.weights, weights)


def test_a_sentence_taught_again_is_replaced(model):
    again = [replace(one, words=tuple(FEW[0].split())) for one in demonstrate(("knock left quickly",))]
    assert motion.evaluate(motion.add(model, again).model, again + exact(FEW[1])).summary()["right"] == 4


@pytest.mark.slow
def test_a_motion_with_no_scene_is_added_to_the_bells(bells):
    times = np.linspace(0, 6, 61)
    columns = [bells.joints.index(joint) for joint in ("RShoulderPitch", "RElbowRoll")]
    swing = np.sin(np.pi * times / 6)[:, None] ** 2 * np.column_stack(
        [-1 + 0 * times, 0.4 * np.sin(3 * times)]
    )
    wave = Episode(
        "wave", ("wave",), Motion(("RShoulderPitch", "RElbowRoll"), times, bells.rest_pose[columns] + swing)
    )
    grown = motion.add(bells, [wave]).model
    in_scenes = [replace(wave, scene=one.scene) for one in bell_episodes()[:18:2]]
    assert motion.evaluate(grown, in_scenes).summary()["right"] == 9
    old = motion.evaluate(grown, "bells").summary()
    assert old["right"] == old["named_right"] == 144
    assert old["paper_rmse"] < 0.005


def test_the_papers_protocol_learns_and_predicts_every_input():
    episodes = [sweep_to("a", ("a",), [1, 0]), sweep_to("b", ("b",), [0, 1])]
    settings = changed(PRESETS["paper"], {"fast_units": 12, "slow_units": 8})
    trained = motion.train(episodes, settings=changed(settings, {"updates": 1})).model
    assert trained.network.wiring.outputs == 4
    assert trained.hear(("a",))[:, 0] == pytest.approx(
        0.8 * np.array([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1, 0]) / 6
    )
    lessons = plan_course(episodes, np.zeros((2, 0)), trained.rest_pose, trained.tick).lessons
    errors = np.array(list(paper(trained, lessons, np.ones(2), 120, np.random.default_rng(0))))
    assert errors[-1] < errors[0] / 2
    assert (errors[1:] <= 1.1 * errors[:-1]).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda one: replace(one, words=()), "no sentence"),
        (lambda one: replace(one, words=("go",) * 41), "over the limit"),
        (lambda one: replace(one, scene={"x": 1.0}), "other joints or scene"),
        (lambda one: replace(one, motion=replace(one.motion, poses=one.motion.poses * np.nan)), "NaN"),
        (lambda one: replace(one, motion=replace(one.motion, times=-one.motion.times)), "rising times"),
    ],
)
def test_unusable_episodes_are_named(spoil, message):
    good, bad = exact(*FEW)
    with pytest.raises(LinkbotError, match=f"{bad.name}.*{message}"):
        motion.train([good, spoil(bad)])
