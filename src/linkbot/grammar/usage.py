"""Whether a sentence uses its words as the examples did. If not, the robot asks, however sure the network is.

A readout gives no weight to a word that never changed a meaning. "Don't" in "don't forget to touch it" is
such a word, so the network would drop it from "don't touch it". Hence glue is trusted only in the company
in which it was taught. That needs no list of negations, and so holds in every language. Only a negation
that was taught alone, as a filler, has to be told by a list.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from linkbot.grammar.alignment import FIRST, NAME, TIMES, Action, arguments_of
from linkbot.grammar.lexicon import GLUE, Lexicon, tally
from linkbot.grammar.negation import negates
from linkbot.values.words import Words

_COMMON = 50
_MOST_SETTINGS = 200


@dataclass
class Usage:
    # By glue word: what it led up to, then the glue within two words of it.
    settings: dict[str, list[Words]] = field(default_factory=dict)
    # By glue word: how often each other one stood that near, and (under "") how often it was noted.
    company: dict[str, dict[str, int]] = field(default_factory=dict)
    # On which side of their verb the arguments stood, and whether two verbs ever stood side by side.
    patterns: dict[str, int] = field(default_factory=dict)
    sentences: int = 0

    def note(self, words: Words, actions: Sequence[Action], lexicon: Lexicon) -> None:
        # "Not the guitar, the violin" shows that some glue cancels a word, and not which.
        if passed_over(words, actions, lexicon):
            return
        self.sentences += 1
        for pattern in _patterns(actions):
            tally(self.patterns, pattern)
        for word, setting in _settings(words, actions):
            for other in ("", *setting[1:]):
                tally(self.company.setdefault(word, {}), other)
            known = self.settings.setdefault(word, [])
            if negates(word) and len(setting) == 1:
                continue
            # A setting with less company allows all that one with more does.
            if setting not in known and not any(_within(other, setting) for other in known):
                known[:] = [other for other in known if not _within(setting, other)][:_MOST_SETTINGS]
                known.append(setting)

    def doubt(self, words: Words, actions: Sequence[Action], lexicon: Lexicon) -> str:
        """Why this reading of taught words must not be acted on at once; empty if it may be."""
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
        if any(pattern not in self.patterns for pattern in _patterns(actions)):
            return "the words are in an order that was never taught"
        return ""

    def _trusts(self, word: str, setting: Words, lexicon: Lexicon) -> bool:
        if negates(word):
            return any(len(known) > 1 and _within(known, setting) for known in self.settings.get(word, ()))
        places = {
            place
            for place, *company in self.settings.get(word, ())
            if all(other in setting[1:] or not self._binds(word, other, lexicon) for other in company)
        }
        # A common word has shown all of its places. Others may move, unless they are tags such as "no?".
        return setting[0] in places or (bool(places - {"end"}) and lexicon.seen[word] < _COMMON)

    def _binds(self, word: str, other: str, lexicon: Lexicon) -> bool:
        """Whether the two make a set phrase: the other lives on this word, or this word on the other."""
        together, seen = self.company[word][other], lexicon.seen.get(other, 0)
        everywhere = seen > max(self.sentences / 10, 3 * lexicon.seen[word])
        return not everywhere and (3 * together >= seen or 2 * together >= self.company[word][""])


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


def _within(setting: Words, other: Words) -> bool:
    return setting[0] == other[0] and all(word in other[1:] for word in setting[1:])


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


def _patterns(actions: Sequence[Action]) -> Iterator[str]:
    slots = _slots(actions)
    if any(slot == NAME == slots.get(at + 1) for at, slot in slots.items()):
        yield "two verbs"
    for action in actions:
        # A word that another action has too may stand anywhere, as "it" points both ways.
        shared = {at for other in actions if other is not action for at in other.places.values()}
        own = sorted((at, slot) for slot, at in action.places.items() if slot != TIMES and at not in shared)
        for (_, one), (_, other) in itertools.combinations(own, 2):
            if one == NAME or other == NAME:
                yield f"{min(one, FIRST + 1)} before {min(other, FIRST + 1)}"
