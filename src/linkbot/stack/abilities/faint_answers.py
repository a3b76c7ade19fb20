from linkbot.dialogue.faint_answers import FaintAnswers
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> FaintAnswers:
    return FaintAnswers(responder.talk)
