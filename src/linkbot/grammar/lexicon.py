"""What the examples show about each word and symbol. All of it is counted; none is written by hand."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from linkbot.grammar.alignment import FIRST, NAME, TIMES, Action, arguments_of
from linkbot.values.example import Example

# The kinds of word. Glue is what no meaning holds: "the", "before", "it", "please".
GLUE, VERB, REPEAT, THING, DETAIL, EITHER, EDGE = range(7)


class Token(NamedTuple):
    """A word as a reservoir hears it. All objects sound alike, so a construction holds for each of them."""

    kind: int
    slots: tuple[int, ...] = ()  # those that it usually fills
    name: str = ""
    strength: float = 0.0  # how much the name counts


def typical_token(slots: tuple[int, ...], name: str = "", strength: float = 0.0) -> Token:
    if NAME in slots or TIMES in slots:
        return Token(VERB if NAME in slots else REPEAT, slots, name, strength)
    kind = THING if slots == (FIRST,) else EITHER if FIRST in slots else DETAIL
    return Token(kind, slots, name, strength)


@dataclass
class Lexicon:
    seen: dict[str, int] = field(default_factory=dict)  # by word
    senses: dict[str, dict[str, int]] = field(default_factory=dict)  # by word, the symbols that it said
    slots: dict[str, dict[int, int]] = field(default_factory=dict)  # by symbol
    arities: dict[str, dict[int, int]] = field(default_factory=dict)  # by predicate name
    roles: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by predicate name and arity

    def count(self, example: Example, actions: Sequence[Action] | None, only: Set[str] | None = None) -> None:
        """Count an example in, or just some of its words once more after `forget`."""
        said = {}
        for action in actions or ():
            name, arity = action.symbols[NAME], len(arguments_of(action.symbols))
            tally(self.arities.setdefault(name, {}), arity)
            for slot, symbol in action.symbols.items():
                tally(self.slots.setdefault(symbol, {}), slot)
                said[action.places[slot]] = symbol
        for position, word in enumerate(example.words):
            if only is None or word in only:
                tally(self.seen, word)
                if position in said:
                    tally(self.senses.setdefault(word, {}), said[position])
        for predicate in example.meaning.predicates:
            if predicate.roles:
                self.roles[f"{predicate.name}/{len(predicate.roles)}"] = predicate.roles

    def forget(self, word: str) -> None:
        self.seen.pop(word, None)
        self.senses.pop(word, None)

    def use(self, word: str) -> float:
        """The share of a word's occurrences in which it said a symbol."""
        return sum(self.senses[word].values()) / self.seen[word] if word in self.senses else 0.0

    def sense(self, word: str, slot: int | None = None) -> tuple[str, float]:
        """The word's usual symbol, in this slot if it has one for it, and that symbol's share."""
        senses = self.senses[word]
        fitting = {symbol: count for symbol, count in senses.items() if slot in self.slots[symbol]} or senses
        symbol = max(fitting, key=fitting.__getitem__)
        return symbol, fitting[symbol] / sum(fitting.values())

    def words_for(self, symbol: str) -> list[str]:
        """The words that say a symbol, the commonest first; for an untaught symbol, its own name."""
        counts = {word: senses[symbol] for word, senses in self.senses.items() if symbol in senses}
        return sorted(counts, key=lambda word: -counts[word]) or [symbol]

    def usual_slots(self, symbol: str) -> tuple[int, ...]:
        counts = self.slots[symbol]
        return tuple(sorted(slot for slot, count in counts.items() if count >= 0.15 * max(counts.values())))

    def token(self, word: str) -> Token:
        # A rare word's name counts for less: little is known of it, and it would blur the common ones.
        strength = round(self.seen[word] / (self.seen[word] + 2), 1)
        if word not in self.senses:
            return Token(GLUE, (), word, strength)
        symbol, use = self.sense(word)[0], self.use(word)
        slots = self.usual_slots(symbol)
        if use < 0.4:
            return Token(GLUE, slots, word, strength)
        if use < 0.9:
            return typical_token(slots, word, strength / 2)
        return typical_token(slots, symbol, 0.3) if NAME in slots else typical_token(slots)


def tally[K](counts: dict[K, int], key: K) -> None:
    counts[key] = counts.get(key, 0) + 1
