"""From household frames to the robot's own skills, by `config/frames.yaml`."""

import functools
import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from linkbot.dialogue.grounding import Grounding, Objects
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.paths import CONFIG
from linkbot.values.scene import kind_of
from linkbot.values.settings import Settings, read_settings

if TYPE_CHECKING:
    from linkbot.dialogue.conversation import Conversation


class Rule(Settings, frozen=True):
    do: str
    frame: str
    roles: dict[str, str]


class Rules(Settings, frozen=True):
    thing: str
    place: str
    same_thing: str
    addressee: tuple[str, str]
    skills: tuple[Rule, ...]


def is_household(meaning: Meaning) -> bool:
    return any(predicate.is_frame for predicate in meaning.predicates)


def hand_on(talk: "Conversation", meaning: Meaning, on_end: Callable[[bool], None], order: str) -> None:
    """Publish all of the frames, and carry out the robot's own part of them."""
    own = own_part(meaning, talk.grounding, talk.objects)
    whole = len(own.predicates) == len(meaning.predicates)

    def ended(finished: bool) -> None:
        if finished and not whole:
            talk.say("I passed the rest on." if own.predicates else "I understood, and passed it on.")
        on_end(finished)

    if order == "perform":
        talk.publish(meaning)
    elif not whole:
        raise RefusalError("I have no skill of my own for that.")
    if own.predicates:
        talk.perform(own, ended, order, published=True)
    else:
        ended(True)


def own_part(meaning: Meaning, grounding: Grounding, objects: Objects) -> Meaning:
    """The skills for the first frames, up to one that has none.

    What follows that one is left too: in "go to the hall and take the drum", the drum in sight is not meant.
    """
    rules, layout = _rules(), grounding.layout
    names = {*layout.names, *(kind_of(thing.name) for thing in objects or ())}
    thing = f"(?:{rules.thing.replace('NAME', _any_of('thing', names))}|{re.escape(rules.same_thing)})"
    place = rules.place.replace("NAME", _any_of("place", layout.places))
    usable = [rule for rule in rules.skills if rule.do in grounding.skills]
    actions: list[Predicate] = []
    for frame in meaning.predicates:
        before = actions[-1].arguments[0] if actions else ""
        if not (action := next(filter(None, (_apply(r, frame, thing, place, before) for r in usable)), None)):
            break
        actions.append(action)
    return Meaning(tuple(actions))


def _apply(rule: Rule, frame: Predicate, thing: str, place: str, before: str) -> Predicate | None:
    said = [pair for pair in zip(frame.roles, frame.arguments, strict=False) if pair != _rules().addressee]
    if frame.name != rule.frame or sorted(role for role, _ in said) != sorted(rule.roles):
        return None
    found: dict[str, str] = {}
    for role, phrase in said:
        if not (
            match := re.fullmatch(rule.roles[role].replace("THING", thing).replace("PLACE", place), phrase)
        ):
            return None
        found |= match.groupdict(before)
    arguments = tuple(found[part] for part in ("thing", "place") if part in found)
    return Predicate(rule.do, arguments) if arguments and all(arguments) else None


def _any_of(group: str, names: Collection[str]) -> str:
    return f"(?P<{group}>{'|'.join(map(re.escape, sorted(names)))})"


@functools.cache
def _rules() -> Rules:
    return read_settings(CONFIG / "frames.yaml", Rules)
