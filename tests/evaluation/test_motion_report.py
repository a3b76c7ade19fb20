import re
from dataclasses import replace

import pytest

from linkbot.api import motion
from linkbot.body.bells import bell_episodes, bell_motion
from linkbot.evaluation.motion.words import refusals, word_effects
from linkbot.motion.analysis import recovery, traces
from linkbot.values.paths import MODELS


@pytest.fixture(scope="module")
def scores():
    return motion.evaluate(motion.load(MODELS / "bells.safetensors"), "bells")


def test_the_shipped_model_does_and_names_every_pattern(scores):
    summary = scores.summary()
    assert (summary["right"], summary["named_right"], summary["unseen"]) == (144, 144, None)
    assert summary["paper_rmse"] < 0.003


@pytest.mark.parametrize("shown", ["point left fast", "hit right fast", "hit left slowly"])
def test_a_behaviour_that_is_one_word_off_is_scored_wrong(scores, shown):
    episode = next(one for one in bell_episodes() if one.words == ("hit", "left", "fast"))
    (score,) = motion.evaluate(scores.model, [replace(episode, motion=bell_motion(*shown.split()))]).episodes
    assert not score.right
    assert score.rmse > 0.05
    assert " ".join(score.name) == shown


def test_swapping_a_verb_or_a_speed_always_changes_the_motion(scores):
    effects = {effect.word: effect for effect in word_effects(scores)}
    assert set(effects) == set(scores.model.vocabulary)
    assert all(effects[word].changed == effects[word].swaps for word in ("hit", "point", "slowly", "fast"))


def test_every_non_sentence_is_refused(scores):
    assert all(kind.refused == kind.tried > 50 for kind in refusals(scores))


def test_the_link_points_form_a_cube(scores):
    edges = traces(scores.model).edges()
    assert {axis: len(pairs) for axis, pairs in edges.items()} == {
        ("hit", "point"): 4,
        ("left", "right"): 4,
        ("fast", "slowly"): 4,
    }


def test_the_resting_state_recovers_from_a_push(scores):
    pushed = recovery(scores.model)
    assert pushed.state_gap[0].min() > 0.5
    assert pushed.state_gap[-1].max() < 0.01


def test_the_report_stands_alone_and_keeps_text_as_text(scores, tmp_path):
    first, second, *others = bell_episodes()[::9]
    odd = [replace(first, name="<script>.csv"), replace(second, words=("<b>", "$")), *others]
    motion.write_report(tmp_path / "report.html", motion.evaluate(scores.model, odd))
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r'src="(.{10})', page) == ["data:image"] * 4
    assert "<script>" not in page and "<b>" not in page
    assert "I do not know the word &lt;b&gt;" in page
