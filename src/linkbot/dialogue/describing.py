"""What the robot sees, as meanings and sentences."""

from collections.abc import Sequence

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.grounding import in_sight
from linkbot.dialogue.phrases import listed
from linkbot.dialogue.readers import Reader
from linkbot.grammar.scenes import row_meaning
from linkbot.values.scene import SceneObject, kind_of

_IN_LINE = 0.035  # metres; objects that are nearer than this sideways do not look left or right of each other


def row(talk: Conversation) -> list[str]:
    """The objects' names from the speaker's left to the speaker's right."""
    return [kind_of(thing.name) for thing in _things(talk)]


def describe(talk: Conversation, reader: Reader, noncanonical: bool, focus: SceneObject | None = None) -> str:
    """Where the focus is among the others. By default it is the first in the row."""
    things, names = _things(talk), row(talk)
    if not names:
        return "I see nothing on the table."
    focus = focus or things[0]
    in_line = [one for one in things if one != focus and abs(one.position[1] - focus.position[1]) < _IN_LINE]
    beside = [kind_of(thing.name) for thing in things if thing not in in_line]
    place = talk.grounding.turned(focus.place)
    if len(set(names)) == len(names) and (place or len(beside) > 1):
        meaning = row_meaning(beside, kind_of(focus.name), place)
        if sentence := reader.phrase(meaning, "noncanonical" if noncanonical else "canonical"):
            return f"{sentence.capitalize()}.{_depths(focus, in_line)}"
    order = "From left to right " if len(names) > 1 else ""
    return f"{order}I see {listed(names, 'and')}."


def _things(talk: Conversation) -> tuple[SceneObject, ...]:
    things = in_sight(talk.objects)
    return things[::-1] if talk.grounding.facing else things


def _depths(focus: SceneObject, in_line: Sequence[SceneObject]) -> str:
    claims = [
        f"{'nearer to' if focus.position[0] < other.position[0] else 'further from'} me "
        f"than the {other.name}{' one' * bool(other.colour)}"
        for other in in_line
    ]
    return f" It is {listed(claims, 'and')}." if claims else ""
