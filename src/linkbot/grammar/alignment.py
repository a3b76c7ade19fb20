"""Which word of a sentence says which part of its meaning. A corpus does not tell, so it is inferred."""

import heapq
import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate

# An action's slots: its name, how often it is done, and its arguments from FIRST on.
NAME, TIMES, FIRST = 0, 1, 2
MAX_ARGUMENTS = 6
SLOTS = FIRST + MAX_ARGUMENTS

_TIMES_MARK = "\x00times "
_BEAM = 12
_SHARING_COST = 1000

Links = Mapping[str, Collection[str]]  # the symbols that each word can say


@dataclass(frozen=True)
class Action:
    """One predicate in a sentence. Its anchor is a word that marks it and no other action.

    That is its verb or, where a verb is shared, one of its arguments.
    """

    anchor: int
    places: dict[int, int]  # by slot: the position of the word
    symbols: dict[int, str]  # by slot: what the meaning has there


def times_symbol(count: int) -> str:
    """What "twice" says. No corpus can write it, so it never clashes with a real symbol."""
    return f"{_TIMES_MARK}{count}"


def times_of(symbol: str) -> int | None:
    return int(symbol.removeprefix(_TIMES_MARK)) if symbol.startswith(_TIMES_MARK) else None


def symbols_of(predicate: Predicate, times: int = 1) -> dict[int, str]:
    symbols = {NAME: predicate.name, **dict(enumerate(predicate.arguments, FIRST))}
    return symbols | {TIMES: times_symbol(times)} if times > 1 else symbols


def arguments_of(symbols: Mapping[int, str]) -> tuple[str, ...]:
    return tuple(symbols[slot] for slot in sorted(symbols) if slot >= FIRST)


def runs_of(meaning: Meaning) -> list[tuple[Predicate, int]]:
    return [(predicate, len(list(run))) for predicate, run in itertools.groupby(meaning.predicates)]


def mentions_in(example: Example, links: Links) -> dict[str, list[int]]:
    mentions: dict[str, list[int]] = {}
    for position, word in enumerate(example.words):
        for symbol in links.get(word, ()):
            mentions.setdefault(symbol, []).append(position)
    return mentions


def wanted_in(example: Example, mentions: Mapping[str, list[int]]) -> list[dict[int, str]]:
    """The symbols of each action. A repeated predicate is one action, unless it is spelled out again."""
    runs = runs_of(example.meaning)
    wanted = []
    for predicate, times in runs:
        others = [symbols_of(other).values() for other, _ in runs if other != predicate]
        spelled_out = times == 1 or any(
            len(mentions.get(symbol, ())) - sum(symbol in other for other in others) >= times
            for symbol in symbols_of(predicate).values()
        )
        wanted += [symbols_of(predicate)] * times if spelled_out else [symbols_of(predicate, times)]
    return wanted


def align(example: Example, links: Links) -> list[Action] | None:
    """The actions in the order of execution, or None if the words do not spell the meaning out.

    Of all ways to share out the words, it takes one that uses the most and keeps each action together.
    """
    mentions = mentions_in(example, links)
    wanted = wanted_in(example, mentions)
    if any(slot >= SLOTS or symbol not in mentions for action in wanted for slot, symbol in action.items()):
        return None
    # Distance is counted in meaningful words, so that fillers do not matter.
    meaningful = sorted({p for action in wanted for symbol in action.values() for p in mentions[symbol]})
    rank = {position: index for index, position in enumerate(meaningful)}
    beam: list[tuple[float, tuple[dict[int, int], ...], frozenset[int]]] = [(0, (), frozenset())]
    for symbols in wanted:
        ways = _ways(symbols, mentions, rank)
        grown = (
            (
                cost + spread + _SHARING_COST * len(used.intersection(way.values())) + _delay(chosen, way),
                (*chosen, way),
                used.union(way.values()),
            )
            for cost, chosen, used in beam
            for spread, way in ways
        )
        beam = heapq.nsmallest(_BEAM, grown, key=lambda entry: entry[0])
    return _anchored(beam[0][1], wanted) if beam else None


def _ways(
    symbols: Mapping[int, str], mentions: Mapping[str, list[int]], rank: Mapping[int, int]
) -> list[tuple[float, dict[int, int]]]:
    ways: list[tuple[float, dict[int, int]]] = []
    for verb in mentions[symbols[NAME]]:
        near = (
            sorted(mentions[symbol], key=lambda position: abs(position - verb))[:3] if slot else [verb]
            for slot, symbol in symbols.items()
        )
        for places in itertools.islice(itertools.product(*near), 81):
            if len(set(places)) == len(places):
                spread = sum((rank[position] - rank[verb]) ** 2 for position in places)
                ways.append((spread, dict(zip(symbols, places, strict=True))))
    return ways


def _delay(chosen: tuple[dict[int, int], ...], way: dict[int, int]) -> float:
    """Actions are mostly said in the order in which they are done."""
    return 5 if chosen and way[NAME] < chosen[-1][NAME] else 0


def _anchored(ways: tuple[dict[int, int], ...], wanted: list[dict[int, str]]) -> list[Action] | None:
    users = [position for way in ways for position in way.values()]
    anchors: dict[int, int] = {}

    def reach(index: int) -> int:
        return sum(abs(position - ways[index][NAME]) for position in ways[index].values())

    for index in sorted(range(len(ways)), key=reach):
        way = ways[index]
        free = [slot for slot in sorted(way) if slot != TIMES and way[slot] not in anchors.values()]
        if not free:
            return None
        anchors[index] = way[min(free, key=lambda slot: slot != NAME and users.count(way[slot]))]
    return [Action(anchors[index], way, wanted[index]) for index, way in enumerate(ways)]
