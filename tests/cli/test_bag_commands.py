"""`linkbot train` and `linkbot eval` straight from bags."""

from bagging import linkbot, session, write_bag


def test_a_model_is_trained_on_two_bags_and_scored_on_a_third(tmp_path):
    left, right, model = "hit left fast", "point right fast", tmp_path / "model.safetensors"
    first = write_bag(tmp_path / "first", session([left], "/asr"))
    second = write_bag(tmp_path / "second", session([right], "/asr"), "SQLITE3", "FILE")
    third = write_bag(tmp_path / "third", session([right, left], "/asr", pause=3))
    assert "--topic heard=" in linkbot("train", first, "--out", model).stderr
    assert "Learned 2 of 2" in linkbot("train", first, second, "--topic", "heard=/asr", "--out", model).stdout
    assert "2 of 2 right" in linkbot("eval", model, third, "--topic", "heard=/asr").stdout
    assert "no bag" in linkbot("eval", model, "bells", "--topic", "heard=/asr").stderr
