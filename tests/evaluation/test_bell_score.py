from itertools import islice

import pytest

from linkbot.evaluation.bell_score import BellJudge, score_bells


def test_every_behaviour_comes_out_right_at_one_table():
    assert [trial.fault for trial in islice(score_bells(), 16)] == [""] * 16


@pytest.mark.slow
def test_all_144_patterns_come_out_right_in_physics():
    trials = list(score_bells())
    assert len({(trial.scene, trial.sentence) for trial in trials}) == 144
    assert [trial for trial in trials if trial.fault] == []


def test_the_judge_notices_a_wrong_behaviour(simulate):
    judge = BellJudge(simulate())
    assert judge.trial("hit left fast", "hit", "right", "fast").fault == "touched red"
    assert judge.trial("point left fast", "point", "right", "fast").fault == "did not aim at the bell"
    assert judge.trial("point left fast", "point", "left", "slowly").fault.startswith("took")
    assert judge.trial("hit blue fast", "hit", "left", "fast").fault.startswith("not done")
