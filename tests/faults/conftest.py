import contextlib

import pytest
from mishaps import FaultyStack

from linkbot.storage.profile import Profile
from linkbot.values.example import Example
from linkbot.values.meaning import parse_meaning


@pytest.fixture
def start():
    with contextlib.ExitStack() as running:
        yield lambda **options: running.enter_context(contextlib.closing(FaultyStack(**options)))


@pytest.fixture
def moving(start):
    """A NAO that has been taught "smack", on its way to the green bell."""
    Profile("default").add("nao-commands", Example(parse_meaning("hit red fast"), ("smack", "red", "fast")))
    stack = start()
    stack.say("hit green slowly", until="moving")
    stack.run(1)
    return stack
