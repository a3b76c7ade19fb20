from linkbot.dialogue.abilities.imagining import Imagining
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Imagining:
    return Imagining(responder.talk, responder.read)
