"""The shapes of the sentences that a motion network was taught: which words go where."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from linkbot.values.words import Words

# The words allowed at each position, in the order first taught.
Form = tuple[tuple[str, ...], ...]


class Forms:
    """Words that replace each other in taught sentences are of one kind, and combine freely."""

    def __init__(self, taught: Sequence[Sequence[Words]]) -> None:
        """The sentences of each network. Words combine only within one network."""
        self.sentences = [sentence for sentences in taught for sentence in sentences]
        self.vocabulary = {word for sentence in self.sentences for word in sentence}
        forms = (form for sentences in taught for form in _forms(sentences))
        # Each form, with every order in which its positions may be said.
        self._orders = {form: [tuple(range(len(form)))] for form in sorted(forms, key=len)}

    def learn_order(self, said: Words, meant: Words) -> None:
        """ "slowly hit red" means "hit red slowly", and so for every sentence of that form."""
        if sorted(said) == sorted(meant) and len(set(meant)) == len(meant):
            order = tuple(meant.index(word) for word in said)
            for form, orders in self._orders.items():
                if _fill(form, order, said) and order not in orders:
                    orders.append(order)

    def whole(self, said: Words) -> Words | None:
        """The sentence in the network's own order, if it is a complete one."""
        readings = (_fill(form, order, said) for form, orders in self._orders.items() for order in orders)
        return next(filter(None, readings), None)

    def completions(self, said: Words) -> dict[str, Words]:
        """Each word that would complete the sentence, with the result."""
        found: dict[str, Words] = {}
        for form, orders in self._orders.items():
            for order in orders if said else ():
                for gap, position in enumerate(order):
                    for word in form[position]:
                        if whole := _fill(form, order, (*said[:gap], word, *said[gap:])):
                            found.setdefault(word, whole)
        return found

    def alternatives(self, sentence: Words, position: int) -> set[str]:
        """The words that may stand at this position of a whole sentence."""
        order = tuple(range(len(sentence)))
        return {word for form in self._orders if _fill(form, order, sentence) for word in form[position]}


def _forms(sentences: Sequence[Words]) -> list[Form]:
    kinds = _kinds(sentences)
    alike: dict[Words, list[Words]] = defaultdict(list)
    for sentence in sentences:
        alike[tuple(kinds[word] for word in sentence)].append(sentence)
    return [
        tuple(tuple(dict.fromkeys(column)) for column in zip(*group, strict=True)) for group in alike.values()
    ]


def _fill(form: Form, order: tuple[int, ...], said: Words) -> Words | None:
    if len(said) != len(form) or len(order) != len(form):
        return None
    if any(word not in form[position] for word, position in zip(said, order, strict=True)):
        return None
    return tuple(word for _, word in sorted(zip(order, said, strict=True)))


def _kinds(sentences: Iterable[Words]) -> dict[str, str]:
    """One word to stand for each set of words that fill the same gap somewhere."""
    gaps: dict[tuple[Words, Words], set[str]] = defaultdict(set)
    for sentence in sentences:
        for index, word in enumerate(sentence):
            gaps[sentence[:index], sentence[index + 1 :]].add(word)
    kinds: dict[str, set[str]] = {}
    for words in gaps.values():
        merged = words.union(*(kinds.get(word, ()) for word in words))
        kinds |= dict.fromkeys(merged, merged)
    return {word: min(kind) for word, kind in kinds.items()}
