from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.body.bells import bell_episodes
from linkbot.motion import bell_sets
from linkbot.motion.analogies import inferred_lessons
from linkbot.motion.cataloguing import catalogue
from linkbot.motion.gestures import REST, SENTENCES, demonstrate, gesture
from linkbot.motion.lessons import plan_course
from linkbot.motion.outlines import distances, outline
from linkbot.motion.sampling import at_ticks, resample, round_trip
from linkbot.motion.timing import choose_tick
from linkbot.values.episode import Motion

TICK = 0.12


def course_of(episodes, rest=REST, tick=TICK):
    return plan_course(episodes, np.array([list(one.scene.values()) for one in episodes]), rest, tick)


def gap(first, second, tick=TICK):
    return distances(outline([first], tick), outline([second], tick))[0]


def inferred(episodes, rest=REST, tick=TICK):
    course = course_of(episodes, rest, tick)
    return inferred_lessons(course, catalogue(course.lessons, tick, 1.5 * course.unevenness), rest, tick)


@given(st.floats(10, 500), st.integers(0, 1000))
def test_resampling_recovers_a_curve_from_any_uneven_rate(rate, seed):
    times = np.cumsum(np.random.default_rng(seed).uniform(0.5, 1.5, int(5 * rate))) / rate
    wanted = np.arange(0, 3, 0.24)
    poses = resample(Motion(("j",), times + 1e6, np.sin(2 * times)[:, None]), wanted, 0.24)
    np.testing.assert_allclose(poses[:, 0], np.sin(2 * (wanted + times[0])), atol=0.02)


@given(st.floats(-1.5, 1.5), st.floats(-1.5, 1.5))
def test_a_round_trip_joins_rest_without_a_jump(first, last):
    poses = (np.linspace(first, last, 40) + np.sin(np.linspace(0, np.pi, 40)))[:, None]
    trip = round_trip(poses, np.zeros(1), 0.1)
    np.testing.assert_allclose(trip[[0, -1]], 0, atol=1e-9)
    assert np.abs(np.diff(trip, axis=0)).max() < 0.25


@pytest.mark.parametrize(("seconds", "low", "high"), [(1, 0.02, 0.06), (12, 0.24, 0.24), (200, 0.9, 1)])
def test_the_tick_suits_the_motion(seconds, low, high):
    times = np.arange(0, seconds, 0.01)
    noise = np.random.default_rng(0).normal(0, 0.02, len(times))
    assert (
        low
        <= choose_tick([Motion(("j",), times, (np.sin(4 * np.pi * times / seconds) + noise)[:, None])])
        <= high
    )


def test_uneven_repeats_keep_their_swings():
    (lesson,) = course_of(demonstrate(("wave left slowly",), repeats=6)).lessons
    exact = at_ticks(gesture("wave left slowly"), TICK)
    assert np.ptp(lesson.poses[:, 1]) == pytest.approx(np.ptp(exact[:, 1]), rel=0.08)
    assert gap(lesson.poses, exact) < 0.08


def test_idle_joints_lose_their_noise():
    (lesson,) = course_of(demonstrate(("wave left slowly",))).lessons
    np.testing.assert_allclose(lesson.poses[:, 3:] - REST[3:], 0, atol=1e-9)


def test_a_mislabelled_repeat_is_left_out_and_named():
    episodes = demonstrate(("wave left slowly",))
    course = course_of([replace(episodes[0], name="odd.csv", motion=gesture("lift right slowly")), *episodes])
    assert not course.faults
    assert "odd.csv" in course.notes[0]
    assert gap(course.lessons[0].poses, at_ticks(gesture("wave left slowly"), TICK)) < 0.12


def test_analogies_supply_unshown_combinations():
    unshown = {"wave left slowly", "lift right quickly", "stir left quickly", "stir left slowly"}
    lessons = inferred(demonstrate(tuple(one for one in SENTENCES if one not in unshown)))
    assert {" ".join(lesson.words) for lesson in lessons} == unshown
    for lesson in lessons:
        assert gap(lesson.poses, at_ticks(gesture(" ".join(lesson.words)), TICK)) < 0.15


def test_no_analogy_is_drawn_between_unrelated_motions():
    shown = {"a x": "wave left slowly", "a y": "stir right quickly", "b x": "knock left slowly"}
    episodes = [
        replace(one, words=tuple(words.split())) for words, s in shown.items() for one in demonstrate((s,))
    ]
    assert inferred(episodes) == []


@pytest.mark.parametrize("seed", range(200, 206))
def test_analogies_never_take_a_colour_for_a_side(seed):
    taught, held_out = bell_sets.split(48, seed)
    lessons = inferred(taught, taught[0].motion.poses[0], 0.24)
    truths = {(one.words, tuple(one.scene.values())): one.motion.poses for one in held_out}
    assert len(lessons) > 80
    for lesson in lessons:
        assert gap(lesson.poses, truths[lesson.words, tuple(lesson.scene)], 0.24) < 0.05


@given(st.sampled_from([72, 48]), st.integers(0, 10_000))
def test_every_split_shows_every_word_behaviour_and_arrangement(size, seed):
    def shown(episodes):
        words = {word for one in episodes for word in one.words}
        return words, {id(one.motion) for one in episodes}, {tuple(one.scene.values()) for one in episodes}

    taught, held_out = bell_sets.split(size, seed)
    assert (len(taught), len(held_out)) == (size, 144 - size)
    assert shown(taught) == shown(bell_episodes())
    assert [one.name for one in taught] == [one.name for one in bell_sets.split(size, seed)[0]]
