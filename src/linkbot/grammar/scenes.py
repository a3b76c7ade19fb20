"""The scene describer's meanings. As in the paper, `left guitar violin` has the guitar on the left."""

from collections.abc import Sequence

from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning, Predicate


def row_meaning(row: Sequence[str], focus: str | None = None, place: str = "middle") -> Meaning:
    """Describe a row of objects, given from left to right as the listener should understand those words.

    The focus, by default the first object, is placed against each other object from left to right, as in
    the paper: `right violin trumpet, left violin guitar`. An object alone has only its `place`.
    """
    if not row:
        raise RefusalError("I see nothing to describe.")
    focus = row[0] if focus is None else focus
    if focus not in row:
        raise RefusalError(f"I do not see the {focus}.")
    if len(row) == 1:
        return Meaning((Predicate(place, (focus,)),))
    index = row.index(focus)
    return Meaning(
        tuple(
            Predicate("right" if at < index else "left", (focus, other))
            for at, other in enumerate(row)
            if at != index
        )
    )
