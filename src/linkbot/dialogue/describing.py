"""What the robot sees, as meanings and sentences."""

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.grounding import in_sight
from linkbot.dialogue.phrases import listed
from linkbot.dialogue.readers import Reader
from linkbot.grammar.scenes import row_meaning


def row(talk: Conversation) -> list[str]:
    """The objects' names from the speaker's left to the speaker's right."""
    names = [thing.name.partition("_")[0] for thing in in_sight(talk.objects)]
    return names[::-1] if talk.grounding.facing else names


def describe(talk: Conversation, reader: Reader, noncanonical: bool) -> str:
    names = row(talk)
    if not names:
        return "I see nothing on the table."
    place = next(talk.grounding.turned(thing.place) for thing in talk.objects or ())
    if len(set(names)) == len(names) and (place or len(names) > 1):
        meaning = row_meaning(names, place=place)
        if sentence := reader.phrase(meaning, "noncanonical" if noncanonical else "canonical"):
            return f"{sentence.capitalize()}."
    order = "From left to right " if len(names) > 1 else ""
    return f"{order}I see {listed(names, 'and')}."
