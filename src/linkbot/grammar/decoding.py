"""From readout activity to the likeliest meaning that accounts for the words."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkbot.grammar.alignment import FIRST, NAME, TIMES, Action, arguments_of, times_of
from linkbot.grammar.comprehension import EMPTY, Comprehension, candidates
from linkbot.grammar.lexicon import Lexicon, Token
from linkbot.grammar.ordering import Ordering
from linkbot.grammar.readout import log_softmax
from linkbot.values.meaning import Meaning, Predicate

_BEAM = 8
# Log-probabilities of what the examples never showed.
_ODD_SLOT = -3.0
_ODD_ARITY = -4.0
_UNLIKELY = -9.0


class Word(NamedTuple):
    text: str
    token: Token
    guess: str = ""  # the symbol that an untaught word is taken to say
    strange: bool = False  # untaught, and like no word that was taught


@dataclass(frozen=True)
class Reading:
    actions: list[Action]  # in the order of execution
    score: float  # the log-probability of every choice made
    share: float  # of the probability of all readings that were weighed
    activity: list[dict[int, dict[int, float]]]  # by action, slot and position: the pointer's probability


class _Partial(NamedTuple):
    score: float
    actions: tuple[Action, ...]
    used: frozenset[int]


def meaning_of(actions: Sequence[Action], lexicon: Lexicon) -> Meaning:
    predicates: list[Predicate] = []
    for action in actions:
        name, arguments = action.symbols[NAME], arguments_of(action.symbols)
        predicate = Predicate(name, arguments, lexicon.roles.get(f"{name}/{len(arguments)}", ()))
        predicates += [predicate] * (times_of(action.symbols.get(TIMES, "")) or 1)
    return Meaning(tuple(predicates))


def decode(
    network: Comprehension, ordering: Ordering, lexicon: Lexicon, slots: Sequence[int], words: Sequence[Word]
) -> Reading | None:
    tokens = [word.token for word in words]
    places = candidates(tokens)
    if not places:
        return None
    heard = network.hear([tokens])
    context = heard.context([(0, at) for at in places])
    odds = (context @ network.readouts["anchors"][0]).astype(float)
    anchors = [at for at, value in zip(places, odds, strict=True) if value > min(_UNLIKELY, odds.max() - 1)]
    states = network.slot_states(heard, [(0, anchor, places) for anchor in anchors])
    scores = (states @ network.readouts["slots"].T).reshape(len(anchors), len(places), -1)
    empty = scores[np.arange(len(anchors)), [places.index(anchor) for anchor in anchors], EMPTY:]
    pointers = log_softmax(np.dstack([scores[..., :EMPTY].swapaxes(1, 2), empty]))

    fillers = {slot: [_filler(lexicon, words[at], slot) for at in places] for slot in slots}
    # Leaving a word out costs what the examples say: much for "guitar", little for a word that is often glue.
    unused = {at: _unused(lexicon, words[at]) for at in places}
    beam = [_Partial(sum(unused.values()) - float(np.logaddexp(0, odds).sum()), (), frozenset())]
    # The surest anchors go first, or doubtful ones would fill the beam by claiming their words.
    for anchor, pointer in sorted(
        zip(anchors, pointers.tolist(), strict=True), key=lambda pair: -odds[places.index(pair[0])]
    ):
        gain = float(odds[places.index(anchor)])
        grown = [
            _Partial(
                score + gain + fit - sum(unused[at] for at in action.places.values() if at not in used),
                (*actions, action),
                used.union(action.places.values()),
            )
            for fit, action in _actions(lexicon, anchor, places, pointer, fillers)
            for score, actions, used in beam
            if not any(other.places == action.places for other in actions)
        ]
        beam = heapq.nlargest(_BEAM, beam + grown, key=lambda partial: partial.score)
    beam = [
        _Partial(score + _borrowed(actions, words), tuple(sorted(actions, key=lambda a: a.anchor)), used)
        for score, actions, used in beam
        if actions
    ]
    beam.sort(key=lambda partial: -partial.score)
    if not beam:
        return None

    best = beam[0]
    rows = [anchors.index(action.anchor) for action in best.actions]
    order, order_score = ordering.arrange(tuple(word.text for word in words), best.actions)
    said = [action.symbols for action in best.actions]
    chances = [(math.exp(p.score - best.score), [a.symbols for a in p.actions] == said) for p in beam]
    share = sum(chance for chance, same in chances if same) / sum(chance for chance, _ in chances)
    for action in best.actions:
        taught = (slot for slot, at in action.places.items() if not words[at].guess)
        share *= math.prod(lexicon.sense(words[action.places[slot]].text, slot)[1] for slot in taught)
    activity = [
        {
            slot: dict(zip(places, np.exp(pointers[rows[index], slot, :-1]).tolist(), strict=True))
            for slot in slots
        }
        for index in order
    ]
    actions = [best.actions[index] for index in order]
    return Reading(actions, best.score + order_score, share * math.exp(order_score), activity)


def _borrowed(actions: Sequence[Action], words: Sequence[Word]) -> float:
    """A strange word is seldom a verb if all that it could act on belongs to other verbs."""
    users = Counter(at for action in actions for at in action.places.values())
    return -2 * sum(
        words[action.places[NAME]].strange
        and all(users[at] > 1 for slot, at in action.places.items() if slot)
        for action in actions
    )


def _filler(lexicon: Lexicon, word: Word, slot: int) -> tuple[str, float] | None:
    """The symbol that a word would put in a slot, and the log-probability of that use."""
    if word.guess:
        if slot == TIMES or (slot == NAME) != (NAME in word.token.slots):
            return None
        return word.guess, 0.0
    symbol, share = lexicon.sense(word.text, slot)
    if (slot == TIMES) != (times_of(symbol) is not None):
        return None
    usual = lexicon.slots[symbol]
    if slot in usual:
        return symbol, math.log(share)
    return symbol, _ODD_SLOT * (2 if slot == NAME or max(usual) == NAME else 1)


def _unused(lexicon: Lexicon, word: Word) -> float:
    if word.guess:
        return _UNLIKELY
    seen = lexicon.seen[word.text]
    return 1.5 * math.log((seen * (1 - lexicon.use(word.text)) + 0.1) / (seen + 0.2))


def _actions(
    lexicon: Lexicon,
    anchor: int,
    places: Sequence[int],
    pointer: Sequence[Sequence[float]],
    fillers: Mapping[int, Sequence[tuple[str, float] | None]],
) -> list[tuple[float, Action]]:
    """The few likeliest ways to fill the slots of the action at this anchor."""
    beam: list[tuple[float, dict[int, int], dict[int, str]]] = [(0.0, {}, {})]
    for slot, offers in fillers.items():
        options = [
            (chance + offer[1], at, offer[0])
            for at, offer, chance in zip(places, offers, pointer[slot], strict=False)
            if offer
        ]
        grown = [
            (
                score + chance + _ODD_SLOT * (symbol in symbols.values()),
                taken | {slot: at},
                symbols | {slot: symbol},
            )
            for chance, at, symbol in heapq.nlargest(3, options)
            for score, taken, symbols in beam
            if at not in taken.values() and (slot <= FIRST or slot - 1 in taken)
        ]
        if slot != NAME:
            grown += [(score + pointer[slot][-1], taken, symbols) for score, taken, symbols in beam]
        beam = heapq.nlargest(_BEAM, grown, key=lambda entry: entry[0])
    whole = [
        (score + _arity(lexicon, symbols), Action(anchor, taken, symbols))
        for score, taken, symbols in beam
        if anchor in taken.values()
    ]
    return heapq.nlargest(4, whole, key=lambda entry: entry[0])


def _arity(lexicon: Lexicon, symbols: Mapping[int, str]) -> float:
    counts = lexicon.arities.get(symbols[NAME])
    if counts is None or sum(slot >= FIRST for slot in symbols) in counts:
        return 0.0
    return max(_ODD_ARITY, -math.log(1 + sum(counts.values())))
