import pytest

from linkbot.api import motion
from linkbot.values.paths import MODELS


@pytest.fixture(scope="session")
def bells():
    return motion.load(MODELS / "bells.safetensors")
