"""Reads commands that name shown objects. The grammar sees a block's name in each one's place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from linkbot.dialogue.grounding import Grounding
from linkbot.dialogue.readers import Reader, Reading
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.object_names import ARTICLES, is_owner, is_particular, said_back, scene_name
from linkbot.values.words import Words


def read_mentions(
    words: Words, names: Sequence[Words], reader: Reader, grounding: Grounding
) -> Reading | None:
    """None unless this is a command for the arms that names a shown object, or its kind."""
    nouns = {name[-1] for name in names}
    known: dict[Words, str] = {(article, noun): noun for noun in nouns for article in ARTICLES}
    known |= {name: scene_name(name) for name in names if is_particular(name)}
    spare = [marker for marker in grounding.layout.markers if marker not in words]
    stand_ins: dict[str, str] = {}
    plain: list[str] = []
    rest, stranger = words, ""
    while rest:
        mention = max((name for name in known if rest[: len(name)] == name), key=len, default=())
        if not mention and is_owner(rest[0]) and nouns & set(rest[1:2]):
            mention, stranger = rest[:2], said_back(rest[:2])
        if not mention:
            plain.append(rest[0])
        else:
            meant = known.get(mention, "")
            if meant not in stand_ins and not spare:
                return None
            stand_ins[meant] = stand_ins.get(meant) or spare.pop(0)
            plain += ["the", stand_ins[meant]]
        rest = rest[len(mention) or 1 :]
    if not stand_ins:
        return None
    try:
        reading = reader.read(tuple(plain))
    except RefusalError:
        with suppress(RefusalError):  # a grammar of the user's own may know "mug", and no block
            return reader.read(words)
        raise
    if not all(map(grounding.can_do, reading.meaning.predicates)):
        return None
    if stranger:
        raise RefusalError(f"You have not shown me {stranger}.")
    meant_by = {stand_in: meant for meant, stand_in in stand_ins.items()}
    named = {word for predicate in reading.meaning.predicates for word in predicate.arguments}
    # An unsure reading would be confirmed and then learned, with names that the grammar must not keep.
    if not reading.sure or not named >= set(meant_by):
        raise RefusalError("I am not sure what you mean. Please put it more simply.")
    predicates = [
        replace(predicate, arguments=tuple(meant_by.get(word, word) for word in predicate.arguments))
        for predicate in reading.meaning.predicates
    ]
    return Reading(Meaning(tuple(predicates)))
