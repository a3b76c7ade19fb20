"""Where in its sentence each frame of a corpus is said. A corpus names no verbs, so they are inferred."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import Words, split_words

CLITIC = "'s"
_ROUNDS = 4
_MOST_PLACINGS = 200

Verbs = Counter[tuple[str, str]]  # how often a word has said a frame


@dataclass(frozen=True)
class Span:
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Frame:
    name: str
    verb: int  # the place of the word that says it
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Parse:
    tokens: Words
    frames: tuple[Frame, ...]

    def text(self, span: Span) -> str:
        return " ".join(self.tokens[span.start : span.end]).replace(f" {CLITIC}", CLITIC)

    @property
    def meaning(self) -> Meaning:
        return Meaning(
            tuple(
                Predicate(frame.name, tuple(map(self.text, frame.spans)), tuple(s.role for s in frame.spans))
                for frame in self.frames
            )
        )

    @property
    def in_order(self) -> bool:
        return all(first.verb < second.verb for first, second in itertools.pairwise(self.frames))

    @property
    def argument_tokens(self) -> Words:
        return tuple(token for f in self.frames for s in f.spans for token in self.tokens[s.start : s.end])

    @property
    def asides(self) -> list[tuple[str, Words]]:
        """Each run of words that no frame accounts for, such as "and then", with any verb just before it."""
        verbs = {frame.verb: self.tokens[frame.verb] for frame in self.frames}
        used = {*verbs, *(at for f in self.frames for span in f.spans for at in range(span.start, span.end))}
        runs = itertools.groupby(range(len(self.tokens)), used.__contains__)
        unused = [list(run) for is_used, run in runs if not is_used]
        return [(verbs.get(run[0] - 1, ""), self.tokens[run[0] : run[-1] + 1]) for run in unused]


def tokenise(words: Words) -> Words:
    """ "it's" is two tokens, since "it" may be an argument and "'s" its verb."""
    parted = ((word[:-2], CLITIC) if word.endswith(CLITIC) else (word,) for word in words)
    return tuple(
        CLITIC if token == "s" else token for tokens in parted for token in tokens
    )  # HuRIC's "it 's"


def has_phrases(examples: Sequence[Example]) -> bool:
    """Whether a corpus is one of frames: most lines name every role, and some values are phrases."""
    framed = [e.meaning.predicates for e in examples if all(p.is_frame for p in e.meaning.predicates)]
    phrases = any(" " in value for predicates in framed for p in predicates for value in p.arguments)
    return phrases and len(framed) > len(examples) / 2


def align(examples: Sequence[Example], known: Verbs | None = None) -> list[Parse | None]:
    """By hard EM. None where an argument is not a run of the sentence's words, or no word is left over."""
    verbs: Verbs = Counter()
    said = Counter(token for example in examples for token in set(tokenise(example.words)))
    options = [[_placings(tokenise(e.words), p) for p in e.meaning.predicates] for e in examples]
    for example, frames in zip(examples, options, strict=True):
        tokens = tokenise(example.words)
        for placings in frames:
            candidates = {(tokens[frame.verb], frame.name) for frame in placings}
            verbs.update(dict.fromkeys(candidates, 1 / max(len(candidates), 1)))
    parses: list[Parse | None] = []
    for _ in range(_ROUNDS):
        verbs.update(known or {})
        parses = [_choose(tokenise(e.words), o, verbs, said) for e, o in zip(examples, options, strict=True)]
        verbs = verbs_of(parses)
    return parses


def verbs_of(parses: Sequence[Parse | None]) -> Verbs:
    return Counter((p.tokens[frame.verb], frame.name) for p in parses if p for frame in p.frames)


def _placings(tokens: Words, predicate: Predicate) -> list[Frame]:
    """Each way to find the arguments in the sentence, with each word outside them as the verb."""
    if not predicate.is_frame and predicate.arguments:
        return []
    places = []
    for role, value in zip(predicate.roles, predicate.arguments, strict=True):
        run = tokenise(split_words(value))
        starts = [at for at in range(len(tokens)) if run and tokens[at : at + len(run)] == run]
        places.append([Span(role, at, at + len(run)) for at in starts])
    frames = []
    for spans in itertools.islice(itertools.product(*places), _MOST_PLACINGS):
        inside = [at for span in spans for at in range(span.start, span.end)]
        if len(set(inside)) == len(inside):
            ordered = tuple(sorted(spans, key=lambda span: span.start))
            frames += [Frame(predicate.name, at, ordered) for at in range(len(tokens)) if at not in inside]
    return frames


def _choose(tokens: Words, options: list[list[Frame]], verbs: Verbs, said: Counter[str]) -> Parse | None:
    frames: list[Frame] = []
    phrased = {at for each in options if each for span in each[0].spans for at in range(span.start, span.end)}

    def follows_verb(frame: Frame) -> bool:
        word = tokens[frame.verb - 1] if frame.verb else ""
        return verbs[word, frame.name] > max(said[word] / 10, 0.75 * verbs[tokens[frame.verb], frame.name])

    def worth(frame: Frame) -> float:
        word = tokens[frame.verb]
        edges = sorted([(frame.verb, frame.verb + 1), *((span.start, span.end) for span in frame.spans)])
        gaps = sum(after[0] - before[1] for before, after in itertools.pairwise(edges))
        backwards = bool(frames) and frame.verb < frames[-1].verb
        count = verbs[word, frame.name] + 0.01
        tie = 1.5 * math.log(count / (said[word] + 1)) + 0.6 * math.log(count)
        # Of two words that always come together, as in "pick up", the first is the verb.
        return tie - 0.3 * gaps - backwards - 1.5 * follows_verb(frame) - 2 * (frame.verb in phrased)

    for placings in options:
        free = [frame for frame in placings if all(frame.verb != other.verb for other in frames)]
        if not free:
            return None
        frames.append(max(free, key=worth))
    return Parse(tokens, tuple(frames))
