"""Which objects a description fits, for a listener who sees the table but does not know what is meant."""

from collections.abc import Sequence

from linkbot.values.scene import SceneObject, kind_of
from linkbot.values.words import split_words

_PLAINLY_BESIDE = 0.025  # metres; an object that is less far to one side looks in line with the other
_DIRECTIONS = {"left": (0, 1), "right": (0, -1), "nearer": (-1, 0), "further": (1, 0), "middle": (0, 0)}
_LINKS = ("of", "the", "side", "to", "from", "me", "than")


def fitting(description: str, name: str, table: Sequence[SceneObject]) -> list[SceneObject]:
    """`name` stands for an unknown object. It is found from where the description says that it is."""
    words = split_words(description)
    if name not in words:
        return []
    claims = _claims(words, name, table)
    return [
        thing
        for thing in table
        if claims and all(_holds(thing, relation, other, table) for relation, other in claims)
    ]


def _claims(words: Sequence[str], name: str, table: Sequence[SceneObject]) -> list[tuple[str, str]]:
    """Each relation with its landmark: "left of the drum". "On the left" has none."""
    kinds = {kind_of(thing.name) for thing in table}
    if words[:4] == ("from", "left", "to", "right"):
        row = [word for word in words if word in kinds]
        return [("rank", str(row.index(name)))]
    claims = []
    for at, word in enumerate(words):
        if word in _DIRECTIONS:
            following = [other for other in words[at + 1 :] if other not in _LINKS]
            landmark = following[0] if following and following[0] in kinds - {name} else ""
            claims.append((word, landmark))
    return claims


def _holds(thing: SceneObject, relation: str, landmark: str, table: Sequence[SceneObject]) -> bool:
    x, y, _ = thing.position
    if relation == "rank":
        gaps = [other.position[1] - y for other in table if other != thing]
        return sum(gap > 0 for gap in gaps) == int(landmark) and all(
            abs(gap) > _PLAINLY_BESIDE for gap in gaps
        )
    if not landmark:
        return thing.place == relation
    forwards, leftwards = _DIRECTIONS[relation]
    return any(
        forwards * (x - other.position[0]) + leftwards * (y - other.position[1]) > _PLAINLY_BESIDE
        for other in table
        if kind_of(other.name) == landmark
    )
