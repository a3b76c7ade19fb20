from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.api import motion
from linkbot.body.throws import throw
from linkbot.motion.gestures import demonstrate
from linkbot.motion.imagery import throw_sets
from linkbot.motion.imagery.recollection import recollect
from linkbot.motion.imagery.wishes import Wish, parse_wish
from linkbot.values.errors import LinkbotError

SHOWN = {("throw",), ("left",), ("wave", "slowly"), ("wave",), ("slowly",)}


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("Throw left!", Wish(("throw", "left"), (("throw",), ("left",)))),
        ("wave slowly left", Wish(("wave", "slowly", "left"), (("wave", "slowly"), ("left",)))),
        ("throw fast = throw x3", Wish(("throw", "fast"), (("throw",),), 3)),
        ("hurl=throw left 2,5X", Wish(("hurl",), (("throw",), ("left",)), 2.5)),
    ],
)
def test_a_wish_is_made_of_the_fewest_demonstrated_sentences(text, wish):
    assert parse_wish(text, SHOWN) == wish


@given(
    st.lists(st.sampled_from(["throw", "left", "fast", "=", "x", "2", "-", ".", "9", " ", " "])).map("".join)
)
def test_any_text_is_a_sound_wish_or_a_clear_error(text):
    try:
        wish = parse_wish(text, SHOWN)
    except LinkbotError:
        return
    assert wish.words not in SHOWN
    assert SHOWN.issuperset(wish.parts)
    assert 0.2 <= wish.pace <= 5


@pytest.mark.parametrize(
    ("sentences", "reason"),
    [
        (["throw fast"], "as in 'throw fast = throw x2'"),
        (["throw"], "was demonstrated"),
        (["hurl = throw x50"], "a pace from"),
        (["hurl = throw x2", "hurl = throw x3"], "two ways"),
        (["left right"], "both move torso_yaw"),
        (["spin = left x2"], "all at one speed"),
    ],
)
def test_what_cannot_be_imagined_is_refused_before_any_training(sentences, reason):
    with pytest.raises(LinkbotError, match=reason):
        motion.imagined("throws", sentences)


def test_a_sentence_whose_motion_depends_on_the_scene_is_not_imagined():
    left, right = demonstrate(("wave left slowly", "wave right slowly"), repeats=1)
    shown = [
        replace(one, words=("wave",), scene={"cup": x}) for one, x in ((left, 0), (left, 0.1), (right, 1))
    ]
    with pytest.raises(LinkbotError, match="different motions"):
        motion.imagined(shown, ["flap = wave x2"])


def test_the_pace_of_uneven_repeats_is_measured():
    shown = recollect(demonstrate(("wave left slowly", "wave left quickly"), seed=1), tick=0.07)
    assert np.exp(shown.paces[3:].mean() - shown.paces[:3].mean()) == pytest.approx(6 / 3.5, rel=0.2)


def test_a_folder_of_slow_throws_and_turns_teaches_a_fast_throw_to_the_left(tmp_path):
    motion.write_demonstrations(tmp_path / "demos", throw_sets.shown_throws(seed=7)[::2])
    quick = motion.TrainingSettings(updates=250, persist=False, fast_units=48, slow_units=16, tick=0.05)
    result = motion.train(tmp_path / "demos", settings=quick, imagine=["hurl = throw left x2.5"])
    motion.save(tmp_path / "model", result.model)
    model = motion.load(tmp_path / "model")
    assert model.imagined == {("hurl",)}

    made, ideal = motion.rehearse(model, "hurl"), throw(2.5 * 2.02, "left")
    for moves in made, ideal:
        wound_up, thrown = moves.times[[moves.poses[:, 1].argmax(), moves.poses[:, 1].argmin()]]
        assert wound_up == pytest.approx(0.6, abs=0.15)  # it was the same at every speed shown
        speeds = np.diff(moves.poses[:, 1]) / np.diff(moves.times)
        assert -speeds.min() == pytest.approx(5, rel=0.2)  # it was at most 2.7
        assert moves.at(np.array([thrown]))[0, 0] == pytest.approx(-0.5, abs=0.06)
    (score,) = motion.evaluate(model, [motion.Episode("hurl.csv", ("hurl",), ideal)]).episodes
    assert not score.taught
