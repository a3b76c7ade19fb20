import contextlib

import pytest
from drills import teach
from mishaps import FaultyStack


@pytest.fixture
def start():
    with contextlib.ExitStack() as running:
        yield lambda **options: running.enter_context(contextlib.closing(FaultyStack(**options)))


@pytest.fixture
def moving(start):
    """A NAO that has been taught "smack", on its way to the green bell."""
    teach()
    stack = start()
    stack.say("hit green slowly", until="moving")
    stack.run(1)
    return stack
