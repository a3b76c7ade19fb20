"""Ties a meaning to the table: finds the objects that it names, and what it leaves open."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from linkbot.body.layout import Layout
from linkbot.body.strays import claim_places
from linkbot.dialogue.forms import Forms
from linkbot.dialogue.language import Language
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.dialogue.phrases import listed
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.scene import SceneObject, kind_of
from linkbot.values.words import Words

UNMEASURED = 'I will not move before my table is measured. Please run "linkbot calibrate".'
_OTHER_SIDE = {"left": "right", "right": "left"}

Objects = tuple[SceneObject, ...] | None  # None while the camera gives nothing


@dataclass(frozen=True)
class Question:
    text: str
    answers: dict[str, Meaning]  # each word that answers it, with what the command then means


class _OpenError(Exception):
    def __init__(self, text: str, answers: dict[str, Words]) -> None:
        self.text, self.answers = text, answers


@dataclass
class Grounding:
    layout: Layout
    language: Language
    skills: Collection[str]
    facing: bool = False  # left and right are those of a user who faces the robot
    table_known: bool = True  # false for a real robot until its table has been measured
    shown: dict[str, str] = field(default_factory=dict)  # names from showing, and how the robot says each

    @property
    def forms(self) -> Forms:
        return self.language.forms

    def turned(self, word: str) -> str:
        """A side of the speaker's as the robot's, or the other way round."""
        return _OTHER_SIDE.get(word, word) if self.facing else word

    def ground(self, meaning: Meaning, objects: Objects) -> Meaning | Question:
        """The meaning with the robot's own sides and object names, or what must be asked first."""
        grounded: list[Predicate] = []
        for index, predicate in enumerate(meaning.predicates):
            try:
                grounded += bare_meaning(self._ground(predicate, objects)).predicates
            except _OpenError as open_:
                before, after = meaning.predicates[:index], meaning.predicates[index + 1 :]
                answers = {
                    word: Meaning((*before, *bare_meaning(words).predicates, *after))
                    for word, words in open_.answers.items()
                }
                return Question(open_.text, answers)
        return Meaning(tuple(grounded))

    def can_do(self, predicate: Predicate) -> bool:
        words = (predicate.name, *predicate.arguments)
        things = {*self.layout.names, *self.layout.places, *self.shown}
        skill = (
            predicate.name in self.skills
            and bool(predicate.arguments)
            and things.issuperset(predicate.arguments)
        )
        return skill or bool(self.forms.whole(words) or self.forms.completions(words))

    def possible_actions(self, objects: Objects) -> list[Words]:
        """Every single action that needs no question on this table."""
        names = [thing.name for thing in in_sight(objects) if "_" not in thing.name and not thing.size]
        verbs = [verb for verb in self.skills if verb not in self.forms.vocabulary]
        actions: list[Words] = [(verb, name) for verb in verbs if verb != "put" for name in names]
        if "put" in verbs:
            actions += [("put", name, place) for name in names for place in self.layout.places]
        for sentence in self.forms.sentences:
            with suppress(_OpenError, RefusalError):
                self._learned(sentence, objects)
                actions.append(sentence)
        return sorted(actions)

    def _ground(self, predicate: Predicate, objects: Objects) -> Words:
        if not self.table_known:
            raise RefusalError(UNMEASURED)
        words = (predicate.name, *predicate.arguments)
        # Only the core knows whether a motion was practised for a thing that is off its place.
        placed = objects and claim_places(self.layout, objects)
        if self.forms.whole(words):
            return self._learned(words, placed)
        if completions := self.forms.completions(words):
            raise self._ask_for_word(completions, placed)
        if predicate.name in self.skills and predicate.arguments:
            return self._skill(predicate, objects)
        raise RefusalError(f'I cannot do "{predicate}".')

    def _ask_for_word(self, completions: dict[str, Words], objects: Objects) -> _OpenError:
        possible, refusal = {}, None
        for word, sentence in completions.items():
            try:
                self._learned(sentence, objects)
            except _OpenError:
                pass
            except RefusalError as error:
                refusal = refusal or error
                continue
            possible[word] = sentence
        if refusal and not possible:
            raise refusal
        return _OpenError(f"{listed(list(possible)[:8]).capitalize()}?", possible)

    def _learned(self, words: Words, objects: Objects) -> Words:
        """A network finds the object itself, so only check that it is there, and that it is the only one."""
        layout, noun = self.layout, self.layout.thing.noun
        if not any(self.forms.alternatives(words, at) & set(layout.colours) for at in range(len(words))):
            return words  # about no object: "raise left arm"
        colour = next((word for word in words if word in layout.colours), "")
        side = next((word for word in words if word in layout.places), "")
        if not colour and not side:
            return words
        alike = [thing for thing in in_sight(objects) if colour in ("", thing.colour)]
        placed = [thing for thing in alike if thing.place]
        if colour and not placed:
            moved = f"The {colour} {noun} is not where I learned to reach it."
            raise RefusalError(moved if alike else f"I see no {colour} {noun}.")
        if side and not any(thing.place == self.turned(side) for thing in placed):
            raise RefusalError(f"I see no {f'{colour} {noun}'.strip()} on {self.whose} {side}.")
        if not side and len(placed) > 1:
            sides = {
                word: whole for word, whole in self.forms.completions(words).items() if word in layout.places
            }
            if not sides:
                raise RefusalError(f"I see more than one {colour} {noun}.")
            raise _OpenError(f"Which {colour} {noun}: on {self.whose} {listed(list(sides))}?", sides)
        without_side = tuple(word for word in words if word != side)
        if colour and len(placed) == 1 and self.forms.whole(without_side):
            return without_side  # the network hears colour and side together only for twins
        return tuple(map(self.turned, words))

    def _skill(self, predicate: Predicate, objects: Objects) -> Words:
        name, *rest = predicate.arguments
        seen = in_sight(objects)
        matches = [thing for thing in seen if f"{thing.name}_".startswith(f"{name}_")]
        if name in self.shown and not matches:
            raise RefusalError(f"I do not see {self.shown[name]}.")
        if name in self.layout.places:
            matches = [thing for thing in seen if thing.place == self.turned(name)]
            if not matches:
                raise RefusalError(f"I see nothing on {self.whose} {name}.")
        if len(matches) > 1:
            sides = {self.turned(thing.place): (predicate.name, thing.name, *rest) for thing in matches}
            if "" in sides or len(sides) < len(matches):
                meant = kind_of(name) if name in self.shown else f"{name} one"
                raise RefusalError(f"I see more than one that could be the {meant}.")
            raise _OpenError(f"Which one: on {self.whose} {listed(list(sides))}?", sides)
        if predicate.name == "put" and not rest:
            places: dict[str, Words] = {place: ("put", name, place) for place in self.layout.places}
            raise _OpenError(f"Where: {listed(list(places))}?", places)
        # An object that is not in sight may be in a hand, which the skill knows.
        return (predicate.name, matches[0].name if matches else name, *map(self.turned, rest))

    @property
    def whose(self) -> str:
        return "your" if self.facing else "my"


def in_sight(objects: Objects) -> tuple[SceneObject, ...]:
    if objects is None:
        raise RefusalError("I cannot see the table: no image comes from my camera.")
    return objects
