"""Finds the words that say each symbol of the meanings: "grab" for `grasp`, "twice" for a repeat."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from os.path import commonprefix

from linkbot.grammar.alignment import TIMES, Links, mentions_in, symbols_of, wanted_in
from linkbot.values.example import Example

# How well a word suits a symbol by where it stands, from 0 to 1.
Hint = Callable[[str, str], float]

_ENOUGH = 200  # sentences with a word, after which more say nothing new about it
ALIKE = 0.5  # the likeness from which two words count as forms of one


def find_links(
    examples: Sequence[Example], known: Links, free: Callable[[str], bool], hint: Hint | None = None
) -> dict[str, set[str]]:
    """Links for the examples' words: the known ones, words that are their own symbols, and synonyms.

    Only a word that is `free` can become a synonym.
    """
    links: dict[str, set[str]] = defaultdict(set)
    needs, telling = [], []
    seen: Counter[str] = Counter()
    for example in examples:
        need = Counter(s for p in dict.fromkeys(example.meaning.predicates) for s in symbols_of(p).values())
        if any(seen[word] < _ENOUGH for word in example.words):
            needs.append(need)
            telling.append(example)
            seen.update(example.words)
        for word in example.words:
            links[word].update(known.get(word, ()), [word] if word in need else [])
    # Common synonyms go first, so that their spellings can help to place the rare ones.
    # Last come words that say a symbol only now and then, like the "on" of "turn it on".
    for support, precision in ((3, 0.5), (1, 0.5), (3, 0.15)):
        _cover(telling, needs, links, free, hint, support, precision)
    repeats = [_repeats(example, links) for example in telling]
    for support, precision in ((1, 0.5), (2, 0.15)):
        _cover(telling, repeats, links, lambda w: free(w) and not links[w], None, support, precision)
    return {word: symbols for word, symbols in links.items() if symbols}


def likeness(word: str, other: str) -> float:
    """The share of two words that is a common stem: three letters or more, with which one of them starts."""
    stem = 0
    for whole, part in ((word, other), (other, word)):
        if len(part) >= 3 and (start := whole.find(part[:3])) >= 0:
            stem = max(stem, len(commonprefix([whole[start:], part])))  # noqa: RUF071 (letters, not paths)
    return 2 * stem / (len(word) + len(other))


def _repeats(example: Example, links: Links) -> Counter[str]:
    predicates = example.meaning.predicates
    if len(set(predicates)) == len(predicates):
        return Counter()
    return Counter(a[TIMES] for a in wanted_in(example, mentions_in(example, links)) if TIMES in a)


def _cover(
    examples: Sequence[Example],
    needs: Sequence[Counter[str]],
    links: dict[str, set[str]],
    free: Callable[[str], bool],
    hint: Hint | None,
    least_support: int,
    least_precision: float,
) -> None:
    """Greedy set cover: link the word that best explains the symbols which no word says yet, and repeat."""
    homes: dict[str, list[int]] = defaultdict(list)
    lacking: list[dict[str, int]] = []  # for each example: how many more mentions a symbol could use
    unsaid: list[set[str]] = []
    spare: list[Counter[str]] = []
    for index, (example, need) in enumerate(zip(examples, needs, strict=True)):
        said = Counter(symbol for word in example.words for symbol in links[word])
        lacking.append({symbol: count - said[symbol] for symbol, count in need.items()})
        unsaid.append({symbol for symbol in need if not said[symbol]})
        spare.append(Counter(w for w in example.words if free(w) and links[w].isdisjoint(need)))
        for word in spare[-1]:
            homes[word].append(index)
    pairs = {
        (w, s) for words, gap in zip(spare, lacking, strict=True) for s in gap if gap[s] > 0 for w in words
    }
    seen = Counter(word for example in examples for word in example.words) if pairs else Counter()
    spellings: dict[str, list[str]] = defaultdict(list)
    for word, symbols in links.items():
        for symbol in symbols:
            spellings[symbol].append(word)

    def worth(word: str, symbol: str) -> float:
        places = [index for index in homes[word] if spare[index][word]]
        gain = sum(symbol in unsaid[index] for index in places)
        fitting = sum(min(spare[index][word], max(lacking[index].get(symbol, 0), 0)) for index in places)
        precision = fitting / seen[word]
        if precision < least_precision:
            return 0.0
        alike = max(likeness(word, other) for other in (symbol, *spellings[symbol]))
        # A symbol that is said once for two uses may be shared, so only spelling can show a second mention.
        if max(gain, alike >= ALIKE) < least_support:
            return 0.0
        # Where the counts cannot tell: a like spelling, a likely place, and length, as short words are glue.
        prior = 1 + 3 * alike + (hint(word, symbol) if hint else 0) + min(len(word), 5) / 10
        return max(gain, 1) ** 0.3 * precision**3 * prior

    queue = [(-value, *pair) for pair in pairs if (value := worth(*pair))]
    heapq.heapify(queue)
    while queue:
        _, word, symbol = heapq.heappop(queue)
        value = worth(word, symbol)
        if value and queue and value < -queue[0][0]:
            heapq.heappush(queue, (-value, word, symbol))
        elif value:
            links[word].add(symbol)
            for index in homes[word]:
                if spare[index][word] and lacking[index].get(symbol, 0) > 0:
                    lacking[index][symbol] -= spare[index].pop(word)
                    unsaid[index].discard(symbol)
