from linkbot.dialogue.abilities.locating import Locating
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Locating:
    return Locating(responder.talk, responder.lessons)
