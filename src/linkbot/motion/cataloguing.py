"""Sorting lessons into behaviours, and finding out what a trained network makes of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.motion.lessons import Lesson
from linkbot.motion.model import MotionModel
from linkbot.motion.outlines import Outlines, distances, gather, outline
from linkbot.motion.rehearsal import attempts, check_attempt
from linkbot.motion.repertoire import Prompt, Repertoire
from linkbot.values.errors import RefusalError
from linkbot.values.words import Words

_FINEST, _COARSEST = 0.06, 0.2  # limits of the distance within which motions are one behaviour
_TRIAL_SCENES = 12


def catalogue(lessons: Sequence[Lesson], tick: float, tolerance: float) -> Repertoire:
    tolerance = float(np.clip(tolerance, _FINEST, _COARSEST))
    outlines = outline([lesson.poses for lesson in lessons], tick)
    groups = gather(outlines, tolerance, tempo=True)
    behaviours = Outlines(
        np.array([outlines.points[group].mean(axis=0) for group in groups]),
        np.array([outlines.times[group].mean(axis=0) for group in groups]),
    )
    numbers = {index: number for number, group in enumerate(groups) for index in group}
    prompts = [Prompt(one.words, one.scene, numbers[i], one.inferred) for i, one in enumerate(lessons)]
    return Repertoire(behaviours, prompts, tolerance)


def with_scene_free(model: MotionModel) -> MotionModel:
    """Try each sentence in other scenes than its own, and note those whose motion stays the same."""
    repertoire = model.repertoire
    if not model.scene_features:
        return replace(model, repertoire=replace(repertoire, scene_free=frozenset(repertoire.sentences)))
    scenes = varied_scenes(repertoire, _TRIAL_SCENES)
    free, alike = set(), 2 * repertoire.tolerance
    for words, behaviours in repertoire.sentences.items():
        taught = repertoire.behaviours[sorted(behaviours)]
        if distances(taught[:1], taught).max() > alike:
            continue
        tried = attempts(model, [words] * len(scenes), scenes)
        outlines = outline([attempt.poses for attempt in tried], model.tick)
        # One slip in a strange scene does not make "left" depend on the scene.
        if np.mean(distances(taught[:1], outlines) <= alike) > 0.8:
            free.add(words)
    return replace(model, repertoire=replace(repertoire, scene_free=frozenset(free)))


def misses(model: MotionModel, lessons: Sequence[Lesson]) -> dict[Words, str]:
    """The sentences that the network gets wrong in some scene that was taught, and how."""
    missed = {}
    shown = {lesson.words for lesson in lessons if not lesson.inferred}
    lessons = [lesson for lesson in lessons if not (lesson.inferred and lesson.words in shown)]
    tried = attempts(model, [lesson.words for lesson in lessons], np.array([one.scene for one in lessons]))
    for lesson, attempt in zip(lessons, tried, strict=True):
        both = outline([attempt.poses, lesson.poses], model.tick)
        try:
            check_attempt(model, attempt)
        except RefusalError as refusal:
            missed[lesson.words] = f"its rehearsal is refused ({str(refusal).rstrip('.')})"
        if not model.repertoire.is_same(lesson.words, both[:1], both[1:]):
            missed[lesson.words] = "the network's motion is not the one shown"
    return missed


def squared_error(model: MotionModel, lessons: Sequence[Lesson]) -> float:
    """In radians squared, run as in use."""
    errors = []
    tried = attempts(model, [lesson.words for lesson in lessons], np.array([one.scene for one in lessons]))
    for lesson, attempt in zip(lessons, tried, strict=True):
        wanted = np.tile(model.rest_pose, (len(attempt.poses), 1))
        wanted[: len(lesson.poses)] = lesson.poses
        errors.append(np.sum((attempt.poses - wanted) ** 2) / lesson.poses.size)
    return float(np.mean(errors))


def varied_scenes(repertoire: Repertoire, count: int) -> np.ndarray:
    """Up to `count` of the taught scenes, as far apart as can be."""
    scenes = np.array([prompt.scene for prompt in repertoire.prompts])
    chosen: list[np.ndarray] = []
    gaps = np.full(len(scenes), np.inf)
    while len(chosen) < count and gaps.max() > 0:
        chosen.append(scenes[gaps.argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(scenes - chosen[-1], axis=1))
    return np.array(chosen)
