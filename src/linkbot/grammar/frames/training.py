"""Training the grammar of frames from a corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence

from linkbot.grammar.frames.encoder_store import load_encoder
from linkbot.grammar.frames.fitting import fit
from linkbot.grammar.frames.model import FrameGrammar
from linkbot.grammar.frames.spans import align, tokenise
from linkbot.grammar.frames.usage import Usage
from linkbot.grammar.model import check_size
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example

MAX_SENTENCES = 20_000
MAX_ROLES = 500  # pairs of a frame and a role

_AGREEMENT = 0.7
_ENCODED_AT_ONCE = 64


def train_frames(corpus: Sequence[Example], seed: int = 0, starter: Sequence[Example] = ()) -> FrameGrammar:
    """Also learns from what suits the corpus among the `starter`'s sentences."""
    for example in corpus:
        check_size(example)
    if len(corpus) > MAX_SENTENCES or len(_kinds(corpus)) > MAX_ROLES:
        raise LinkbotError(
            f"A corpus of frames may have {MAX_SENTENCES} sentences, and {MAX_ROLES} frames and roles; "
            "train on a part of it."
        )
    examples = [*corpus, *suiting(starter, corpus)]
    aligned = align(examples)
    own = sum(parse is not None for parse in aligned[: len(corpus)])
    if not own:
        raise LinkbotError(
            "No line of the corpus has its arguments in its sentence; write them as they are said, "
            'as in `Taking Theme="the mug" ; take the mug`.'
        )
    parses = list(filter(None, aligned))
    sentences, encoder = [parse.tokens for parse in parses], load_encoder()
    vectors = [
        vector
        for start in range(0, len(parses), _ENCODED_AT_ONCE)
        for vector in encoder.encode(sentences[start : start + _ENCODED_AT_ONCE])
    ]
    usage = Usage({token for example in examples for token in tokenise(example.words)})
    for parse in parses:
        usage.note(parse)
    by_heart = {e.words: e.meaning for e, p in zip(examples, aligned, strict=True) if not (p and p.in_order)}
    return FrameGrammar(seed, lambda: examples, fit(parses, vectors, own, seed), usage, by_heart)


def suiting(starter: Sequence[Example], corpus: Sequence[Example]) -> list[Example]:
    """The starter's lines that use only the corpus's frames, if both cut phrases alike.

    A corpus in another language, or one that writes `Goal="the hall"` for "to the hall", gets none.
    """
    ours, theirs = Counter(_openings(corpus)), set(_openings(starter))
    if sum(count for opening, count in ours.items() if opening in theirs) < _AGREEMENT * ours.total():
        return []
    names, said = {name for name, _ in _kinds(corpus)}, {example.words for example in corpus}
    return [e for e in starter if e.words not in said and all(p.name in names for p in e.meaning.predicates)]


def _openings(examples: Sequence[Example]) -> Iterator[tuple[str, str]]:
    for predicate in (predicate for example in examples for predicate in example.meaning.predicates):
        for role, value in zip(predicate.roles, predicate.arguments, strict=False):
            yield role, value.partition(" ")[0].lower()


def _kinds(examples: Sequence[Example]) -> set[tuple[str, str]]:
    return {(p.name, role) for e in examples for p in e.meaning.predicates for role in ("", *p.roles)}
