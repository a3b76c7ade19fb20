import pytest

from linkbot.speech.recognisers import load_recogniser
from linkbot.values.paths import CONFIG
from linkbot.values.words import split_words


@pytest.fixture(scope="session")
def bell_sentences():
    lines = (CONFIG / "corpora" / "bells.txt").read_text().splitlines()
    return [split_words(line.partition(";")[2]) for line in lines if ";" in line and line[0] != "#"]


@pytest.fixture(scope="session")
def whisper(bell_sentences):
    """The real model, which `linkbot fetch` has put in the cache."""
    return load_recogniser("whisper", bell_sentences)
