from linkbot.dialogue.abilities.aiming import Aiming
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Aiming | None:
    return Aiming(responder.talk) if setup.robot.on_field else None
