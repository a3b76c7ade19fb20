"""Runs each test on every peer that it applies to, one peer after another. See `peer.py`."""

import os

import pytest

from contract.peer import all_peers
from contract.rig import Rig
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.storage.calibration import Calibration, save_calibration

PEERS = all_peers()


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*abilities): only for the peers that have all of them")
    config.addinivalue_line("markers", "only(*backends): only for the peers of these backends")


def pytest_generate_tests(metafunc):
    if "peer_name" in metafunc.fixturenames:
        test = metafunc.definition
        needs = [ability for mark in test.iter_markers("needs") for ability in mark.args]
        names = [
            name
            for name, peer in PEERS.items()
            if all(peer.backend in mark.args for mark in test.iter_markers("only"))
            and all(map(peer.can, needs))
        ]
        metafunc.parametrize("peer_name", names)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """A peer starts once, and the tests that share its bridge run together."""

    def peer_of(item):
        return item.callspec.params.get("peer_name") if hasattr(item, "callspec") else None

    items[:] = [item for item in items if peer_of(item) is None or peer_of(item) in PEERS]
    places = [place for place, item in enumerate(items) if peer_of(item)]
    ordered = sorted((items[place] for place in places), key=lambda t: (peer_of(t), "rig" in t.fixturenames))
    for place, item in zip(places, ordered, strict=True):
        items[place] = item


class Bench:
    """Keeps one peer, and at most one bridge, running from test to test."""

    def __init__(self):
        self.peer = self.rig = None

    def end_rig(self):
        rig, self.rig = self.rig, None
        if rig:
            rig.close()

    def clear(self):
        try:
            self.end_rig()
        finally:
            peer, self.peer = self.peer, None
            if peer:
                peer.stop()


@pytest.fixture(scope="package")
def bench():
    bench = Bench()
    yield bench
    bench.clear()


@pytest.fixture
def peer(request, peer_name, bench, monkeypatch, tmp_path_factory):
    """A running peer, with its table calibrated. No linkbot is connected unless the test also takes `rig`."""
    kind = PEERS[peer_name]
    if missing := kind.missing():
        (pytest.fail if os.environ.get("LINKBOT_ALL_PEERS") == "1" else pytest.skip)(missing)
    monkeypatch.setenv("ROS_DOMAIN_ID", str(10 + list(PEERS).index(peer_name)))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "LINKBOT_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    if type(bench.peer) is not kind:
        bench.clear()
        bench.peer = kind(tmp_path_factory.mktemp(peer_name))
        try:
            bench.peer.start()
        except BaseException:
            bench.clear()
            raise
    peer = bench.peer
    if "rig" not in request.fixturenames:
        bench.end_rig()
    for name, value in peer.environment.items():
        monkeypatch.setenv(name, value)
    if peer.can("real"):
        save_calibration(Setup(Options(robot=peer.robot)).calibration_file, Calibration(peer.layout, {}))
    yield peer
    peer.reset()


@pytest.fixture
def rig(peer, bench):
    """A bridge on the peer, with the arms free and at rest."""
    if bench.rig and bench.rig.stack.process.poll() is not None:
        bench.end_rig()
    bench.rig = bench.rig or Rig(peer)
    bench.rig.go_to_rest()
    return bench.rig
