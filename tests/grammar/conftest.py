import pytest
from threadpoolctl import threadpool_limits

from linkbot.api import grammar


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def table():
    return grammar.load("table")


@pytest.fixture
def acts():
    """The meaning that a grammar acts on at once, or None where it would ask."""

    def acts(model, sentence):
        understood = model.understand(grammar.split_words(sentence))
        return str(understood.meaning) if understood.sure else None

    return acts
