from linkbot.dialogue.abilities.showing import Showing
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Showing | None:
    return Showing(responder.talk, responder.lessons) if setup.layout.takes_wares else None
