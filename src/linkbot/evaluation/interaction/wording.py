"""How the simulated user puts things, and how it reads the robot's words: with none of the robot's models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random

from linkbot.evaluation.interaction.tasks import Act
from linkbot.values.scene import SceneObject, kind_of
from linkbot.values.settings import Settings, read_named
from linkbot.values.words import split_words

Forms = tuple[str, ...]  # the first is the plain one


class Wording(Settings, frozen=True):
    actions: dict[str, Forms]
    things: dict[str, Forms]
    details: dict[str, Forms]
    verbs: dict[str, Forms]
    negations: Forms
    chatter: Forms
    salad: Forms
    pairs: Forms = ()

    def command(self, acts: Sequence[Act], random: Random | None = None) -> str:
        """Plainly, or with `random` as a paraphrase."""
        if len(acts) == 2:
            first, second = (self.command([act]) for act in acts)
            return _choose(self.pairs, random).format(first=first, second=second)
        (act,) = acts
        detail = _choose(self.details[act.detail], random) if act.detail else ""
        form = random.choice(self.actions[act.verb][1:]) if random else self.actions[act.verb][0]
        return " ".join(form.format(thing=self.thing(act.thing, random), speed=detail, place=detail).split())

    def vague(self, act: Act, random: Random) -> str:
        """Without the speed or the place, and now and then without what tells twins apart."""
        thing = replace(act.thing, name=kind_of(act.thing.name))
        if thing != act.thing and random.random() < 0.5:
            return self.command([replace(act, thing=thing)])
        return self.command([replace(act, detail="")])

    def thing(self, thing: SceneObject, random: Random | None = None) -> str:
        name = kind_of(thing.name)
        forms = self.things["twin" if name != thing.name else "coloured" if thing.colour else "marked"]
        forms += self.things.get("placed", ()) if thing.place else ()
        return _choose(forms, random).format(name=name, place=thing.place)

    def nonsense(self, random: Random) -> str:
        if random.random() < 0.5:
            return random.choice(self.chatter)
        return " ".join(random.choices(self.salad, k=random.randint(2, 7)))

    def means(self, text: str, acts: Sequence[Act], names: Sequence[str]) -> bool:
        """Whether the robot's words have these actions in this order, and no other object or detail."""
        verbs = {word: verb for verb, words in self.verbs.items() for word in words}
        clauses: list[tuple[str, set[str]]] = []
        for word in split_words(text.replace("centre", "middle").replace("center", "middle")):
            if word in verbs:
                clauses.append((verbs[word], set()))
            elif clauses and word in (*names, *self.details, "left", "right", "twice", "times"):
                clauses[-1][1].add(word)
        return len(clauses) == len(acts) and all(
            verb == act.verb and words - {act.detail} in self._references(act)
            for (verb, words), act in zip(clauses, acts, strict=True)
        )

    def _references(self, act: Act) -> list[set[str]]:
        name, place = kind_of(act.thing.name), act.thing.place
        return [{name}, {place}, {name, place}] if "placed" in self.things else [{name}]


def _choose(forms: Forms, random: Random | None) -> str:
    return random.choice(forms) if random else forms[0]


@cache
def load_wording(scene: str) -> Wording:
    return read_named("trials", scene, Wording)
