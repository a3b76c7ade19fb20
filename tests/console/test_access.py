"""Who is let in, tried on consoles of our own. Only the console's node runs, so no robot is sought."""

import http.client
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from linkbot.console.access import read_token
from linkbot.nodes.client import wait_for
from linkbot.values.errors import LinkbotError

ALONE = ("run", "--console", "--nodes", "console")
TOKEN = "correct-horse+battery/staple"
SOCKETS = ["/microphone?rate=48000", "/pictures/camera", "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"]
ROUTES = [("GET", "/"), ("POST", "/stop"), ("GET", "/static/console.js")]
ROUTES += [("GET", "/_nicegui_ws/socket.io/?EIO=4&transport=polling")]


@pytest.fixture(scope="module")
def console(start_console):
    return start_console(*ALONE)


@pytest.fixture(scope="module")
def locked(start_console):
    return start_console(*ALONE, LINKBOT_CONSOLE_TOKEN=TOKEN)


def ask(console, method, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", console.port, timeout=60)
    connection.request(method, path, headers={name.replace("_", "-"): text for name, text in headers.items()})
    reply = connection.getresponse()
    connection.close()
    return reply


def open_socket(console, path, host=None, origin=None):
    """Always to the console's own port, whatever name the request gives."""
    host, line = host or f"127.0.0.1:{console.port}", socket.create_connection(("127.0.0.1", console.port))
    return connect(f"ws://{host}{path}", sock=line, origin=origin or f"http://{host}", open_timeout=60)


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_routes_serve_only_the_consoles_own_page(console, method, path):
    for host in (f"127.0.0.1:{console.port}", "localhost:9000", "[::1]:9000"):  # as through an SSH tunnel
        reply = ask(console, method, path, Host=host, Origin=f"http://{host}")
        assert reply.status in (200, 204)
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]
    for host in ("other.test", "127.0.0.1.other.test", "localhost.other.test:8240", "[", ""):
        assert ask(console, method, path, Host=host, Origin=f"http://{host}").status == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"{console.address}.other.test"):
        assert ask(console, method, path, Origin=origin).status == 403
    for site in ("cross-site", "same-site"):
        assert ask(console, method, path, Sec_Fetch_Site=site, Sec_Fetch_Dest="iframe").status == 403


def test_a_link_from_elsewhere_opens_the_page(console):
    assert ask(console, "GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200


@pytest.mark.parametrize("path", SOCKETS)
def test_sockets_serve_only_the_consoles_own_page(console, path):
    with open_socket(console, path, host="localhost:9000") as line:
        assert line.response.status_code == 101
    for stranger in (
        {"host": "other.test"},
        {"origin": "http://other.test"},
        {"origin": "http://127.0.0.1:1"},
    ):
        with pytest.raises(InvalidStatus, match="403"), open_socket(console, path, **stranger):
            pass


def test_it_listens_on_loopback_alone(console):
    (node,) = psutil.Process(console.stack.process.pid).children()
    assert [one.laddr for one in node.net_connections("tcp") if one.status == "LISTEN"] == [
        ("127.0.0.1", console.port)
    ]


def test_without_the_token_nothing_is_served(locked):
    for method, path in ROUTES:
        assert ask(locked, method, path).status == 401
        assert ask(locked, method, path, Cookie="linkbot-console=guess").status == 401
    for path in SOCKETS:
        with pytest.raises(InvalidStatus, match="403"), open_socket(locked, path):
            pass
    launcher = psutil.Process(locked.stack.process.pid)
    assert TOKEN not in str([locked.output, *(one.cmdline() for one in (launcher, *launcher.children()))])


def test_the_token_opens_the_page(locked, open_page):
    page = open_page(locked)
    for token, outcome in (("é" * 20, "That is not the token."), (TOKEN, "What its camera sees")):
        page.get_by_label("Enter the token").fill(token)
        page.keyboard.press("Enter")
        page.get_by_text(outcome).wait_for()
    page.wait_for_function("window.did_handshake")
    assert TOKEN not in page.url + str(page.context.cookies())
    page.close()


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", ""), ("", ""), ("lab.test", ""), ("::", "short")])
def test_serving_the_network_needs_a_long_token(monkeypatch, host, token):
    monkeypatch.setenv("LINKBOT_CONSOLE_TOKEN", token)
    with pytest.raises(LinkbotError, match="LINKBOT_CONSOLE_TOKEN"):
        read_token(host)


def test_a_busy_port_is_one_sentence(console, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "19")
    command = [sys.executable, "-m", "linkbot", *ALONE, "--console-port", str(console.port)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert f"Port {console.port} is in use" in line


def test_the_microphone_is_resampled_and_has_one_owner(console):
    heard = console.client.watch("audio")
    tone = (8000 * np.sin(2 * np.pi * 500 * np.arange(48000) / 48000)).astype("<i2").tobytes()
    with open_socket(console, SOCKETS[0]) as first:
        wait_for(lambda: first.send(tone) or any(len(block) > 8000 for block in heard), "audio")
        block = next(block for block in heard if len(block) > 8000)
        assert np.abs(np.fft.rfft(block)).argmax() * 16000 / len(block) == pytest.approx(500, abs=5)
        with open_socket(console, SOCKETS[0]), pytest.raises(ConnectionClosed, match="Another page"):
            wait_for(lambda: first.send(tone[:100]), "the refusal")
    with open_socket(console, "/microphone?rate=7") as line, pytest.raises(ConnectionClosed, match="7 Hz"):
        line.recv(60)
