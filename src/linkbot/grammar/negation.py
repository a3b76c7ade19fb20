"""A backstop for corpora that teach a bare negation as a filler, as in "no, touch the drum"."""

_NEGATIONS = frozenset(
    {"no", "not", "never", "cannot", "dont", "non", "pas", "nein", "nicht", "não", "nee", "niet"}
)


def negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")
