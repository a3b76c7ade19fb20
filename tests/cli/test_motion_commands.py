import json
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from linkbot.api import motion
from linkbot.cli import main
from linkbot.motion.gestures import demonstrate

EPISODES = demonstrate(("lift left quickly", "wave right quickly"), repeats=2)


def linkbot(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    motion.write_demonstrations(folder, EPISODES)
    return folder


@pytest.fixture(scope="module")
def model(demos, tmp_path_factory):
    file = tmp_path_factory.mktemp("models") / "new" / "model.safetensors"
    assert "Learned 2 of 2 sentences" in linkbot("train", demos, "--out", file, "--set", "updates=800").stdout
    return file


def test_eval_scores_and_saves_each_motion_on_its_demonstrations_clock(demos, model, tmp_path):
    for _ in range(2):  # its own output may be overwritten
        result = json.loads(linkbot("eval", model, demos, "--json", "--save-motion", tmp_path).stdout)
    assert result["right"] == result["episodes"] == 4
    for episode, figures in zip(EPISODES, result["results"], strict=True):
        errors = motion.read_motion(tmp_path / episode.name).at(episode.motion.times) - episode.motion.poses
        assert np.sqrt(np.mean(errors**2)) == pytest.approx(figures["rmse"], abs=0.002)
        assert figures["rmse"] < 0.15


def test_saved_motions_never_replace_demonstrations(demos, model):
    before = (demos / EPISODES[0].name).read_bytes()
    result = linkbot("eval", model, demos, "--save-motion", demos)
    assert result.exit_code == 1
    assert "choose an empty folder" in result.stderr
    assert (demos / EPISODES[0].name).read_bytes() == before


def test_train_says_which_sentences_it_could_not_learn(tmp_path):
    motion.write_demonstrations(tmp_path, [replace(one, words=("greet",)) for one in EPISODES])
    result = linkbot("train", tmp_path, "--out", tmp_path / "model", "--set", "updates=20")
    assert (
        f"Could not learn 'greet': {EPISODES[0].name} and {EPISODES[2].name} show different" in result.stdout
    )


def test_ctrl_c_keeps_the_best_network_and_the_older_file(demos, tmp_path):
    (tmp_path / "model.safetensors").write_text("older")
    command = ["train", demos, "--out", tmp_path / "model.safetensors", "--set", "updates=10000"]
    with subprocess.Popen(
        [sys.executable, "-m", "linkbot", *command],
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run as a background job would pass on a deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("error" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert (tmp_path / "model.safetensors").read_text() == "older"
    assert (
        motion.evaluate(motion.load(tmp_path / "model.interrupted.safetensors"), demos).summary()["rmse"]
        < 0.2
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere/demos.csv"),
        (["bells", "--set", "speed=2"], "unknown field `speed`"),
        (["bells", "--set", "tick"], "NAME=VALUE"),
    ],
)
def test_a_mistake_is_one_sentence(tmp_path, arguments, message):
    result = linkbot("train", *arguments, "--out", tmp_path / "model")
    assert result.exit_code == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_sweep_prints_and_keeps_each_trial(demos, tmp_path):
    options = ["--seeds", 2, "--set", "updates=5,10", "--set", "persist=false", "--jobs", 1, "--json"]
    trials = [
        json.loads(line) for line in linkbot("sweep", demos, *options, "--out", tmp_path).stdout.splitlines()
    ]
    assert [(one["settings"]["updates"], one["seed"]) for one in trials] == [
        ("5", 0),
        ("5", 1),
        ("10", 0),
        ("10", 1),
    ]
    assert len(list(tmp_path.glob("*.safetensors"))) == 4
