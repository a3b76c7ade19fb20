import contextlib
import itertools
import shutil
import socket
import sys

import numpy as np
import pytest
import soundfile

from linkbot.nodes.client import Client, Stack, wait_for
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise

_domains = itertools.count(20)


class Console:
    """A command that serves the console, with a client on its graph."""

    def __init__(self, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        self.stack = Stack([sys.executable, "-m", "linkbot", *arguments, "--console-port", str(self.port)])
        self.client = Client()

    @property
    def output(self):
        return "".join(self.stack.lines)


@pytest.fixture(scope="module")
def start_console(tmp_path_factory):
    """A console lasts for its module, and must end cleanly."""

    def end(console):
        console.client.close()
        assert console.stack.interrupt() == 0
        assert "Traceback" not in console.output, console.output

    def start(*arguments, **environment):
        with pytest.MonkeyPatch.context() as patch:
            for name in ("DISPLAY", "WAYLAND_DISPLAY", "LINKBOT_CONSOLE_TOKEN"):
                patch.delenv(name, raising=False)
            own = {
                "ROS_DOMAIN_ID": str(next(_domains)),
                "XDG_DATA_HOME": str(tmp_path_factory.mktemp("data")),
            }
            for name, value in (own | environment).items():
                patch.setenv(name, value)
            console = Console(*arguments)
        running.callback(end, console)
        wait_for(lambda: console.address in console.output, "the console's address", 120)
        return console

    with contextlib.ExitStack() as running:
        yield start


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its microphone hears "please hit the green bell fast", again and again."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    wav = tmp_path_factory.mktemp("speech") / "command.wav"
    soundfile.write(wav, np.pad(synthesise("please hit the green bell fast"), (RATE, 8 * RATE)), RATE)
    flags = ["--disable-gpu", "--disable-quic", "--use-fake-ui-for-media-stream"]
    flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={wav}"]
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def open_page(browser):
    """No page may raise a script error, or ask any other host for anything."""
    faults = []

    def open_(console):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        own = (console.address, f"blob:{console.address}", "data:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(console.address)
        return page

    yield open_
    assert not faults
