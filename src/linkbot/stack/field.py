"""The part that takes vision's place on the simulator's field."""

from linkbot.body.field import GOAL
from linkbot.motion.imagery.spatial import Locator
from linkbot.stack.setup import Setup
from linkbot.storage.spatial_model import load_spatial_model
from linkbot.values.paths import MODELS
from linkbot.vision.spotter import Spotter


def spotter(setup: Setup) -> Spotter:
    network = load_spatial_model(MODELS / f"{GOAL}.safetensors")
    return Spotter(setup.send, setup.robot, setup.layout, Locator(network))
