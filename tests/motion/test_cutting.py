import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.motion.cutting import LONGEST, Cutter, returns_home
from linkbot.values.sensing import Joints


def feed(cutter, corners, rate=50, noise=0.0, start=0.0):
    """One joint goes in straight lines through (seconds, radians). Returns what was cut."""
    times = np.arange(0, corners[-1][0], 1 / rate)
    angles = np.interp(times, *zip(*corners, strict=True)) + np.random.default_rng(0).normal(
        0, noise, len(times)
    )
    cuts = (
        cutter.feed(Joints(start + at, ("a",), np.array([x]))) for at, x in zip(times, angles, strict=True)
    )
    return [cut for cut in cuts if cut]


@given(st.integers(8, 100), st.floats(0.3, 2), st.floats(0.5, 3), st.floats(0, 0.004))
def test_a_round_trip_is_cut_whole_at_any_rate(rate, reach, leg, noise):
    (motion,) = feed(Cutter(), [(0, 0), (3, 0), (3 + leg, reach), (3 + 2 * leg, 0), (12, 0)], rate, noise)
    assert returns_home(motion)
    assert motion.poses.max() > 0.85 * reach
    assert motion.duration == pytest.approx(2 * leg + 0.6, abs=0.9)


def test_tremor_and_a_nudge_are_no_motions():
    assert not feed(Cutter(), [(0, 0), (2, 0), (2.5, 0.1), (3, 0), (20, 0)], noise=0.005)


def test_a_pause_away_from_home_is_part_of_the_motion_unless_it_lasts():
    (pointing,) = feed(Cutter(), [(0, 0), (1, 0), (2, 1), (5, 1), (6, 0), (9, 0)])
    (left_there,) = feed(Cutter(), [(0, 0), (1, 0), (2, 1), (9, 1)])
    assert returns_home(pointing)
    assert not returns_home(left_there)


def test_hurry_ends_only_a_motion_that_is_back():
    for corners, ends in [
        ([(2, 1), (3, 1)], False),
        ([(2, 1), (3, 0.2)], False),
        ([(2, 1), (3, 0)], True),
        ([(2, 1), (3, 0.2), (3.5, 0.2)], True),
    ]:
        cutter = Cutter()
        assert not feed(cutter, [(0, 0), (1, 0), *corners])
        assert bool(cutter.hurry()) == ends


def test_bad_readings_and_a_clock_that_starts_again_spoil_nothing():
    cutter = Cutter()
    feed(cutter, [(0, 0), (1, 1)], start=100)
    assert not cutter.feed(Joints(101, ("a",), np.array([np.nan])))
    (motion,) = feed(cutter, [(0, 0), (1, 0), (2, 1), (3, 0), (6, 0)])
    assert (np.diff(motion.times) > 0).all()
    assert returns_home(motion)


def test_endless_moving_is_cut_into_pieces():
    cuts = feed(Cutter(), [(second, second % 2) for second in range(260)], rate=10)
    assert [round(cut.duration) for cut in cuts] == [LONGEST] * 2
