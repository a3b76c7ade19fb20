import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from linkbot.cli import main
from linkbot.cli._corpus import eval_corpus, train_corpus
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import MODELS

TABLE = str(MODELS / "table.safetensors")


def run(*arguments, text):
    return CliRunner().invoke(main, arguments, input=text)


@pytest.fixture
def corpus(tmp_path):
    lines = []
    for speaker, things in {"a": ("cup", "key"), "b": ("key", "$cup$"), "c": ("cup", "key")}.items():
        lines.append(f"### subject {speaker}")
        for one, other in (things, things[::-1]):
            lines.append(f"touch {one} ; touch the {one}")
            lines.append(f"push {other}, touch {one} ; touch the {one} after you push the {other}")
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    return tmp_path / "corpus.txt"


def test_parse_answers_every_line_in_a_fresh_process():
    text = "\ufeffTouch the drum!\r\n\ndon't touch the drum\n".encode()
    done = subprocess.run(
        [sys.executable, "-m", "linkbot", "parse", TABLE], input=text, capture_output=True, check=True
    )
    assert done.stdout.decode().splitlines() == ["touch drum", "?", "?"]


def test_best_guess_and_explanation():
    output = run("parse", TABLE, "--best-guess", "--explain", text="touch the tuba").stdout
    assert output.startswith("touch tuba  # ")
    assert '"tuba" was never taught' in output


def test_phrase_keeps_its_lines_in_step_past_a_bad_one():
    result = run("phrase", TABLE, text="touch drum,\nput drum left, touch cross\n")
    first, second = result.stdout.splitlines()
    assert (result.exit_code, first) == (1, "?")
    assert "Line 1" in result.stderr
    assert run("parse", TABLE, text=second).stdout == "put drum left, touch cross\n"


@pytest.mark.parametrize("preset", ["tuned", "paper"])
def test_train_then_evaluate_by_speaker_with_a_report(corpus, tmp_path, capsys, preset):
    train_corpus(corpus, tmp_path / "m", 0, preset)
    eval_corpus(tmp_path / "m", corpus, True, tmp_path / "r.html", None, True)
    summary = json.loads(capsys.readouterr().out)
    assert (summary["sentences"], summary["acted_wrongly"], list(summary["folds"])) == (
        12,
        0,
        ["a", "b", "c"],
    )
    assert summary["folds"]["b"]["untaught"] == 0.75
    assert (tmp_path / "r.html").read_text().count("<img") >= 3


def test_bad_requests_name_their_fix(corpus):
    with pytest.raises(LinkbotError, match="another name"):
        train_corpus(corpus, corpus, 0, "tuned")
    with pytest.raises(LinkbotError, match="99 folds"):
        eval_corpus(MODELS / "table.safetensors", corpus, False, None, 99, False)
