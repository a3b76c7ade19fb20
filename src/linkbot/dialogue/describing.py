"""What the robot sees, as meanings and sentences."""

import itertools

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.phrases import listed
from linkbot.dialogue.readers import Reader
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning, Predicate

FORMS = ("canonical", "noncanonical")


def row(talk: Conversation) -> list[str]:
    """The objects' names from the speaker's left to the speaker's right."""
    if talk.objects is None:
        raise RefusalError("I cannot see the table: no image comes from my camera.")
    names = [thing.name.partition("_")[0] for thing in talk.objects]
    return names[::-1] if talk.grounding.facing else names


def relations(names: list[str]) -> list[Predicate]:
    """`left guitar violin` for each pair of neighbours."""
    return [Predicate("left", pair) for pair in itertools.pairwise(names)]


def describe(talk: Conversation, reader: Reader, form: str) -> str:
    names = row(talk)
    if not names:
        return "I see nothing on the table."
    if len(set(names)) == len(names) > 1:
        meaning = Meaning(tuple(relations(names)))
        if sentence := reader.phrase(meaning, form):
            return f"{sentence.capitalize()}."
    order = "From left to right " if len(names) > 1 else ""
    return f"{order}I see {listed(names, 'and')}."
