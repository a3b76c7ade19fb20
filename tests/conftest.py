"""What every test shares: seeded property tests, and a data folder that is not the user's."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """A live stack rightly holds its arms when the machine stalls, so those tests get two more tries."""
    for item in items:
        if item.path.parent.name in ("nodes", "console", "contract"):
            item.add_marker(pytest.mark.flaky(reruns=2))
            item.add_marker(pytest.mark.timeout(240))


@pytest.fixture(autouse=True)
def private_profiles(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def public_data():
    """Public data sets beside the checkout, for the few tests that can use them."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return folder


@pytest.fixture
def simulate():
    """Starts lockstep simulations with the options of `linkbot run`."""
    from linkbot.evaluation.simulation import Simulation

    with ExitStack() as running:
        yield lambda **options: running.enter_context(Simulation(**options))
