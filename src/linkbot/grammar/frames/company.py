"""How well a frame, its roles and their words go together: what an n-gram model of parses counts."""

from collections.abc import Iterator

from linkbot.grammar.frames.spans import Parse
from linkbot.values.ngrams import Observation

_EDGE = ""


def company(parse: Parse) -> Iterator[Observation]:
    """At each word: which frame and role come next, then the word, given those and the word before."""
    parts = [("", "aside")] * len(parse.tokens)
    for frame in parse.frames:
        for span in frame.spans:
            parts[span.start : span.end] = [(frame.name, span.role)] * (span.end - span.start)
        parts[frame.verb] = frame.name, "verb"
    before, word_before = (_EDGE, _EDGE), _EDGE
    for part, word in zip((*parts, (_EDGE, _EDGE)), (*parse.tokens, _EDGE), strict=True):
        name, role = part
        step = "on" if part == before else role if name == before[0] else f"{name} {role}"
        yield step, [("step",), ("step", word_before), ("step", word_before, *before)]
        if word:
            contexts = [("word",), ("role", role), ("pair", word_before), ("role", role, word_before)]
            yield word, [*contexts, ("frame", name, role, word_before)]
        before, word_before = part, word
