"""Each module here has `build(setup, responder)`: an ability, or None where a run has no use for it."""

import importlib
import pkgutil

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build_abilities(setup: Setup, responder: Responder) -> list[Ability]:
    modules = [
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return [ability for module in modules if (ability := module.build(setup, responder))]
