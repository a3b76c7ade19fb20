"""What only the Webots backend does."""

import contextlib

import pytest
from reading import field

from linkbot.backends.backend import Link
from linkbot.backends.webots import connect
from linkbot.nodes.client import wait_for
from linkbot.values.errors import LinkbotError

pytestmark = pytest.mark.only("webots")


def test_a_pressed_button_is_a_touch(rig, peer):
    peer.remote.press(1)
    rig.wait(lambda: field(rig.events, "touched", "object") == ["green"], "the touch")


def test_the_end_of_webots_is_reported(peer, monkeypatch):
    monkeypatch.setenv("WEBOTS_CONTROLLER_URL", "")  # the backend sets it
    link = Link(peer.description, peer.layout, peer.layout.arrange(), peer.address)
    with contextlib.closing(connect(link)) as webots:
        assert not webots.read(0).halt
        peer.remote.set(ended=True)
        wait_for(lambda: webots.read(0).halt, "the halt")
        assert "start linkbot anew" in webots.notice(0)
    with pytest.raises(LinkbotError, match="ended as linkbot joined"):
        connect(link)
