from linkbot.cores.practice.practising import Practice
from linkbot.dialogue.abilities.practising import Practising
from linkbot.dialogue.responder import Responder
from linkbot.stack import parts
from linkbot.stack.setup import Setup
from linkbot.storage.practised import PracticeBook


def build(setup: Setup, responder: Responder) -> Practising:
    book = PracticeBook(setup.profile, setup.options.robot)
    return Practising(
        responder.talk,
        responder.lessons,
        responder.read,
        book,
        lambda meaning, objects: Practice(meaning, objects, parts.planner(setup), setup.layout, book),
        setup.kind.real,
    )
