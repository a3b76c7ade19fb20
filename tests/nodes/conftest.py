import contextlib
import itertools

import pytest

from linkbot.nodes.client import Client, running_stack

_domains = itertools.cycle(range(40, 100))


@pytest.fixture(autouse=True)
def own_domain(monkeypatch):
    """No test sees what is left of another, nor the user's own stack."""
    monkeypatch.setenv("ROS_DOMAIN_ID", str(next(_domains)))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def live():
    """Starts `linkbot run` and a client for it."""
    with contextlib.ExitStack() as running:

        def start(*arguments):
            client = running.enter_context(contextlib.closing(Client()))
            return running.enter_context(running_stack("--microphone", "off", *arguments)), client

        yield start
