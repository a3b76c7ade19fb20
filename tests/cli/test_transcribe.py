import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from listening import speech

from linkbot.cli import main
from linkbot.speech.audio import RATE, to_samples


@pytest.fixture
def files(tmp_path):
    hiss = to_samples(np.random.default_rng(0).normal(0, 300, RATE))
    sounds = [speech("left"), speech("banana"), hiss, hiss[:0], speech("the table is very small")]
    for index, samples in enumerate(sounds):
        soundfile.write(tmp_path / f"{index}.wav", samples, RATE)
    return [str(tmp_path / f"{index}.wav") for index in range(len(sounds))]


def test_only_listed_words_are_accepted(files):
    result = CliRunner().invoke(main, ["transcribe", "--words", "Left, right,,stop", *files])
    assert (result.exit_code, result.stdout) == (0, "left\n\n\n\n\n")


def test_without_a_list_any_words_are(files):
    assert CliRunner().invoke(main, ["transcribe", *files[2:]]).stdout == "\n\nthe table is very small\n"


def test_a_bad_file_keeps_its_line_and_fails_the_run(files):
    result = CliRunner().invoke(main, ["transcribe", "--words", "left", "missing.wav", files[0]])
    assert (result.exit_code, result.stdout) == (1, "\nleft\n")
    assert "missing.wav" in result.stderr


def test_an_empty_list_is_an_error(files):
    result = CliRunner().invoke(main, ["transcribe", "--words", " , ", files[0]])
    assert result.exit_code == 1
    assert "holds no word" in result.stderr


def test_real_voices(public_data):
    clips = [sorted((public_data / "speech-commands" / word).glob("*.wav"))[0] for word in ("yes", "stop")]
    result = CliRunner().invoke(main, ["transcribe", "--words", "yes,no,stop", *map(str, clips)])
    assert result.stdout == "yes\nstop\n"
