"""Whether a sentence uses its words as the examples did. If not, the robot asks, however sure the network is.

A readout gives no weight to a word that never changed a meaning. "Don't" in "don't forget to touch it" is
such a word, so the network would drop it from "don't touch it". Hence glue is trusted only in the company
and in the place in which it was taught. That needs no list of negations, and so holds in every language.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from linkbot.grammar.alignment import FIRST, NAME, TIMES, Action, arguments_of
from linkbot.grammar.lexicon import GLUE, Lexicon
from linkbot.values.words import Words

# A neighbour that is this many times as common as a word is no part of its set phrase.
_COMMON = 3
_MOST_SETTINGS = 40


@dataclass
class Usage:
    # By glue word: what it led up to, then the glue within two words of it.
    settings: dict[str, list[Words]] = field(default_factory=dict)
    # The kinds of word that stood side by side, and the orders in which an action's slots were said.
    patterns: set[str] = field(default_factory=set)

    def note(self, words: Words, actions: Sequence[Action], lexicon: Lexicon) -> None:
        # "Not the guitar, the violin" shows that some glue cancels a word, and not which.
        if passed_over(words, actions, lexicon):
            return
        self.patterns.update(_patterns(words, actions))
        for word, setting in _settings(words, actions):
            known = self.settings.setdefault(word, [])
            if setting not in known:
                known.append(setting)
                if len(known) > _MOST_SETTINGS:
                    known.remove(max(known, key=len))

    def doubt(self, words: Words, actions: Sequence[Action], lexicon: Lexicon) -> str:
        """Why this reading of taught words must not be acted on at once; empty if nothing speaks against it."""
        if left_out := passed_over(words, actions, lexicon):
            return f'"{left_out[0]}" has no place in the meaning'
        for action in actions:
            name = action.symbols[NAME]
            if len(arguments_of(action.symbols)) not in lexicon.arities.get(name, ()):
                return f'"{words[action.places[NAME]]}" was taught with another number of arguments'
            for slot, symbol in action.symbols.items():
                if not _suits(symbol, slot, lexicon):
                    return f'"{words[action.places[slot]]}" was taught in another role'
        for word, setting in _settings(words, actions):
            if not self._trusts(word, setting, lexicon):
                return f'"{word}" was taught only in other phrases'
        if not self.patterns.issuperset(_patterns(words, actions)):
            return "the words are in an order that was never taught"
        return ""

    def _trusts(self, word: str, setting: Words, lexicon: Lexicon) -> bool:
        rare = _COMMON * lexicon.seen[word]
        places = {
            place
            for place, *company in self.settings.get(word, ())
            if all(other in setting[1:] or lexicon.seen.get(other, 0) > rare for other in company)
        }
        return setting[0] in places or len(places) > 1


def passed_over(words: Words, actions: Sequence[Action], lexicon: Lexicon) -> list[str]:
    """The meaningful words that the actions leave out."""
    said = {symbol for action in actions for symbol in action.symbols.values()}
    used = _slots(actions)
    return [
        word
        for at, word in enumerate(words)
        if at not in used and lexicon.token(word).kind != GLUE and said.isdisjoint(lexicon.senses[word])
        if lexicon.use(word) >= 0.5
    ]


def _suits(symbol: str, slot: int, lexicon: Lexicon) -> bool:
    """A symbol suits a slot that it has filled, or that one with the same first role has."""
    own = lexicon.slots[symbol]
    if slot in own or slot == NAME:
        return slot in own
    return any(slot in (usual := lexicon.usual_slots(other)) and min(own) in usual for other in lexicon.slots)


def _slots(actions: Sequence[Action]) -> dict[int, int]:
    return {at: slot for action in actions for slot, at in action.places.items()}


def _role(slot: int) -> str:
    return "verb" if slot == NAME else "argument"


def _settings(words: Words, actions: Sequence[Action]) -> Iterator[tuple[str, Words]]:
    slots = _slots(actions)
    start = 0
    for end in (*sorted(slots), len(words)):
        place = _role(slots[end]) if end in slots else "end"
        for at in range(start, end):
            company = {*words[max(start, at - 2) : at], *words[at + 1 : min(end, at + 3)]}
            yield words[at], (place, *sorted(company))
        start = end + 1


def _patterns(words: Words, actions: Sequence[Action]) -> Iterator[str]:
    slots = _slots(actions)
    kinds = ["glue" if at not in slots else _role(slots[at]) for at in range(len(words))]
    for pair in itertools.pairwise(["edge", *kinds, "edge"]):
        if "glue" not in pair:
            yield " ".join(pair)
    for action in actions:
        # A word that another action has too may stand anywhere, as "it" points both ways.
        shared = {at for other in actions if other is not action for at in other.places.values()}
        own = sorted((at, slot) for slot, at in action.places.items() if slot != TIMES and at not in shared)
        for (_, one), (_, other) in itertools.combinations(own, 2):
            if one == NAME or other == NAME:
                yield f"{min(one, FIRST + 1)} before {min(other, FIRST + 1)}"
