from linkbot.dialogue.abilities.bodiless import Bodiless
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Bodiless | None:
    return Bodiless(responder.talk) if setup.options.backend == "none" else None
