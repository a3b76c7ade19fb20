"""Extra lessons for combinations that were never shown, inferred from those that were.

A small network that sees a third of all combinations finds shortcuts that fit them and fail on the rest.
So the trainer looks for pairs of sentences that differ in one word, learns what that swap does to the
motion, and has the network practise the same swap in the other lessons. Nothing here runs after training.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.motion.lessons import SAME_SCENE, Course, Lesson
from linkbot.motion.outlines import Outlines, distances, outline
from linkbot.motion.repertoire import Repertoire
from linkbot.motion.sampling import round_trip
from linkbot.motion.swaps import Swap, fit_swaps
from linkbot.values.episode import Floats
from linkbot.values.words import Words

_MOST_TAUGHT = 400  # lessons; with more there is little left to infer, and the search is slow
_MOST_INFERRED, _MOST_RULES, _MOST_EXAMPLES = 400, 200, 24
_ROUNDS = 2  # a sentence may be this many swaps from a taught one
_LEAST_LIMIT = 0.15


@dataclass(frozen=True, eq=False)
class _Rule:
    old: str
    new: str
    before: Outlines  # of the example pairs
    after: Sequence[Floats]
    swaps: list[Swap]


def inferred_lessons(course: Course, taught: Repertoire, rest: Floats, tick: float) -> list[Lesson]:
    """`taught` is the catalogue of the course's lessons."""
    lessons = [lesson for lesson in course.lessons if lesson.words not in course.faults]
    if not 0 < len(lessons) <= _MOST_TAUGHT:
        return []
    plain = _plain_sentences(lessons, taught, tick)
    rules = list(_rules(plain, taught, rest, tick))
    scenes = defaultdict(list)
    for lesson in lessons:
        scenes[lesson.words].append(lesson.scene)
    inferred: list[Lesson] = []
    sources = lessons
    for _ in range(_ROUNDS):
        guesses = [
            (error, source, words, poses)
            for source in sources
            for rule in rules
            for words in _replaced(source.words, rule.old, rule.new)
            if words not in course.faults
            and taught.is_in_order(words)
            and not _is_among(source.scene, scenes[words])
            for error, poses in _outcomes(source, words, rule, plain, taught.tolerance, rest, tick)
        ]
        sources = []
        # New sentences come first, in case there is not room for all; then the surest guess wins.
        for _, source, words, poses in sorted(guesses, key=lambda one: (one[2] in taught.sentences, one[0])):
            if not _is_among(source.scene, scenes[words]) and len(inferred) < _MOST_INFERRED:
                if source.words in plain and words not in taught.sentences:
                    poses = plain.setdefault(words, poses)  # the same motion in every scene
                scenes[words].append(source.scene)
                sources.append(Lesson(words, source.scene, poses, inferred=True))
                inferred.append(sources[-1])
    return inferred


def _plain_sentences(lessons: Sequence[Lesson], taught: Repertoire, tick: float) -> dict[Words, Floats]:
    """The mean motion of each sentence that shows no sign of depending on the scene."""
    by_sentence = defaultdict(list)
    for lesson in lessons:
        by_sentence[lesson.words].append(lesson.poses)
    has_scenes = np.ptp([lesson.scene for lesson in lessons], axis=0).max(initial=0) > SAME_SCENE
    vague = {word for word in taught.alternatives if _is_vague(word, taught)}
    plain = {}
    for words, motions in by_sentence.items():
        if has_scenes and (len(motions) < 2 or vague.intersection(words)):
            continue
        steps = min(map(len, motions))
        mean = np.mean([poses[:steps] for poses in motions], axis=0)
        if distances(outline([mean], tick), outline(motions, tick)).max() <= 1.5 * taught.tolerance:
            plain[words] = mean
    return plain


def _is_vague(word: str, taught: Repertoire) -> bool:
    """Whether the scene settles what the word means. "Red" has no opposite, and covers left and right."""
    others = taught.alternatives[word]
    alike = [other for other in others if not taught.differ(word, other)]
    return len(alike) == len(others) or any(taught.differ(*pair) for pair in itertools.combinations(alike, 2))


def _rules(plain: dict[Words, Floats], taught: Repertoire, rest: Floats, tick: float) -> Iterator[_Rule]:
    frames, examples = defaultdict(list), defaultdict(list)
    for words, poses in plain.items():
        for place, word in enumerate(words):
            frames[words[:place], words[place + 1 :]].append((word, poses))
    for fillers in frames.values():
        for (old, before), (new, after) in itertools.permutations(fillers, 2):
            examples[old, new].append((before, after))
    limit = max(_LEAST_LIMIT, taught.tolerance)
    uses = defaultdict(list)
    for words in taught.sentences:
        for word in set(words):
            uses[word].append(words)
    # Without scenes, a swap that leads only to taught sentences has nothing to add.
    useful = [
        (old, new)
        for old, new in examples
        if taught.prompts[0].scene.size
        or any(
            led not in plain and taught.is_in_order(led)
            for one in uses[old]
            for led in _replaced(one, old, new)
        )
    ]
    for old, new in sorted(useful, key=lambda swap: -len(examples[swap]))[:_MOST_RULES]:
        befores, afters = zip(*examples[old, new][:_MOST_EXAMPLES], strict=True)
        swaps = fit_swaps([one - rest for one in befores], [one - rest for one in afters], tick, limit)
        yield _Rule(old, new, outline(befores, tick), afters, swaps)


def _outcomes(
    source: Lesson,
    words: Words,
    rule: _Rule,
    plain: dict[Words, Floats],
    tolerance: float,
    rest: Floats,
    tick: float,
) -> Iterator[tuple[float, Floats]]:
    """The motions that the swap might turn this lesson's into, each with its likely error."""
    if source.words in plain and words in plain:
        yield 0.0, plain[words]
        return
    poses = plain.get(source.words, source.poses)
    gaps = distances(rule.before, outline([poses], tick))
    if gaps.min() <= tolerance:  # an example shows the swap on this very motion
        yield float(gaps.min()) / 2, rule.after[int(gaps.argmin())]
    for swap in rule.swaps:
        moves = swap.apply(poses - rest, tick)
        if moves is not None:
            yield swap.error, round_trip(rest + moves, rest, tick)


def _replaced(words: Words, old: str, new: str) -> list[Words]:
    if words.count(old) != 1 or new in words:
        return []
    return [tuple(new if word == old else word for word in words)]


def _is_among(scene: Floats, scenes: Sequence[Floats]) -> bool:
    return bool(scenes) and bool(np.linalg.norm(np.array(scenes) - scene, axis=1).min() <= SAME_SCENE)
