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

from linkbot.motion.lessons import SAME_SCENE, Lesson
from linkbot.motion.outlines import Outlines, distances, outline
from linkbot.motion.repertoire import Repertoire
from linkbot.motion.sampling import round_trip
from linkbot.motion.swaps import Swap, fit_swaps
from linkbot.values.episode import Floats
from linkbot.values.words import Words

_MOST_TAUGHT = 400  # lessons; with more there is little left to infer, and the search is slow
_MOST_INFERRED = 400
_ROUNDS = 2  # a sentence may be this many swaps from a taught one
_LEAST_LIMIT = 0.15


@dataclass(frozen=True, eq=False)
class _Rule:
    old: str
    new: str
    before: Outlines  # of the example pairs
    after: list[Floats]
    swaps: list[Swap]


def inferred_lessons(
    lessons: Sequence[Lesson], taught: Repertoire, rest: Floats, tick: float
) -> list[Lesson]:
    """`taught` is the catalogue of `lessons`."""
    if len(lessons) > _MOST_TAUGHT:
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
            (error, Lesson(words, lesson.scene, poses, inferred=True))
            for lesson in sources
            for rule in rules
            for words in _replaced(lesson.words, rule.old, rule.new)
            if taught.is_in_order(words) and not _is_among(lesson.scene, scenes[words])
            for error, poses in _outcomes(lesson, rule, plain.get(words), taught.tolerance, rest, tick)
        ]
        sources = []
        for _, guess in sorted(guesses, key=lambda guess: guess[0]):
            if not _is_among(guess.scene, scenes[guess.words]) and len(inferred) < _MOST_INFERRED:
                scenes[guess.words].append(guess.scene)
                sources.append(guess)
                inferred.append(guess)
    return inferred


def _plain_sentences(lessons: Sequence[Lesson], taught: Repertoire, tick: float) -> dict[Words, Floats]:
    """The mean motion of each sentence that shows no sign of depending on the scene."""
    by_sentence = defaultdict(list)
    for lesson in lessons:
        by_sentence[lesson.words].append(lesson.poses)
    has_scenes = np.ptp([lesson.scene for lesson in lessons], axis=0).max(initial=0) > SAME_SCENE
    # "Red" shares behaviours with every word that can replace it, so the scene must settle what it means.
    vague = {
        word
        for word, others in taught.alternatives.items()
        if not any(taught.differ(word, o) for o in others)
    }
    plain = {}
    for words, motions in by_sentence.items():
        if has_scenes and (len(motions) < 2 or vague.intersection(words)):
            continue
        steps = min(map(len, motions))
        mean = np.mean([poses[:steps] for poses in motions], axis=0)
        if distances(outline([mean], tick), outline(motions, tick)).max() <= 1.5 * taught.tolerance:
            plain[words] = mean
    return plain


def _rules(plain: dict[Words, Floats], taught: Repertoire, rest: Floats, tick: float) -> Iterator[_Rule]:
    frames, examples = defaultdict(list), defaultdict(list)
    for words, poses in plain.items():
        for place, word in enumerate(words):
            frames[words[:place], words[place + 1 :]].append((word, poses))
    for fillers in frames.values():
        for (old, before), (new, after) in itertools.permutations(fillers, 2):
            examples[old, new].append((before, after))
    limit = max(_LEAST_LIMIT, taught.tolerance)
    for (old, new), pairs in examples.items():
        # A swap that leads only to taught sentences in their own scenes is not worth fitting.
        leads = (words for one in taught.sentences for words in _replaced(one, old, new))
        if taught.prompts[0].scene.size or any(w not in plain and taught.is_in_order(w) for w in leads):
            befores, afters = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            swaps = fit_swaps([one - rest for one in befores], [one - rest for one in afters], tick, limit)
            yield _Rule(old, new, outline(befores, tick), afters, swaps)


def _outcomes(
    lesson: Lesson, rule: _Rule, known: Floats | None, tolerance: float, rest: Floats, tick: float
) -> Iterator[tuple[float, Floats]]:
    """The motions that the swap might turn this lesson's into, each with its likely error."""
    if known is not None:
        yield 0.0, known
        return
    gaps = distances(rule.before, outline([lesson.poses], tick))
    if gaps.min() <= tolerance:  # an example shows the swap on this very motion
        yield float(gaps.min()) / 2, rule.after[int(gaps.argmin())]
    for swap in rule.swaps:
        moves = swap.apply(lesson.poses - rest, tick)
        if moves is not None:
            yield swap.error, round_trip(rest + moves, rest, tick)


def _replaced(words: Words, old: str, new: str) -> list[Words]:
    if words.count(old) != 1 or new in words:
        return []
    return [tuple(new if word == old else word for word in words)]


def _is_among(scene: Floats, scenes: Sequence[Floats]) -> bool:
    return bool(scenes) and bool(np.linalg.norm(np.array(scenes) - scene, axis=1).min() <= SAME_SCENE)
