"""Running a motion in the head before any arm moves, and refusing what does not come out right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linkbot.motion.model import MotionModel
from linkbot.motion.network import Run, State
from linkbot.motion.outlines import outline
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.words import Words

_BATCH = 64
_STAYING_STEPS = 8  # at rest, to count as having returned
# Parts of the motion's own reach.
_AWAY, _SETTING_OFF, _ARRIVED = 0.06, 0.012, 0.004
_TWITCH = 0.25  # of the smallest behaviour's reach


@dataclass(frozen=True, eq=False)
class Attempt:
    """What the network does with a sentence, right or wrong."""

    words: Words
    scene: Floats  # in the network's units
    poses: Floats  # radians, one tick apart, from the end of the pause until well after any motion


def rehearse(model: MotionModel, words: Words, scene: Mapping[str, float]) -> Motion:
    """The motion for a sentence, from rest to rest, one row a tick. Raises RefusalError with the reason."""
    check_words(model, words)
    for feature in model.scene_features:
        if not np.isfinite(scene.get(feature, np.nan)):
            raise RefusalError(f"I cannot see the {feature.replace('_', ' ')} that this motion needs.")
    (attempt,) = attempts(model, [words], model.see(scene)[None])
    check_attempt(model, attempt)
    start, stop = moving_steps(attempt.poses, model.rest_pose)
    poses = np.vstack([model.rest_pose, attempt.poses[start:stop], model.rest_pose])
    return Motion(model.joints, np.arange(len(poses)) * model.tick, poses)


def check_words(model: MotionModel, words: Words) -> None:
    """Refuse what cannot even be put to the network."""
    if not words:
        raise RefusalError("I heard no words.")
    for word in words:
        if word not in model.vocabulary:
            raise RefusalError(f"I do not know the word {word}.")


def check_attempt(model: MotionModel, attempt: Attempt) -> None:
    repertoire, away = model.repertoire, np.abs(attempt.poses - model.rest_pose).max(axis=1)
    if not np.isfinite(away).all():
        raise RefusalError("My motion network gives no numbers; restore its file, or train it again.")
    if attempt.words in model.unlearned:
        raise RefusalError("I did not manage to learn that motion.")
    if not repertoire.is_in_order(attempt.words):
        raise RefusalError("I know those words, but not as a sentence.")
    if repertoire.is_guesswork(attempt.words, attempt.scene):
        raise RefusalError("I was never shown that in a scene like this one.")
    if away.max() < _TWITCH * np.abs(repertoire.behaviours.points).max(axis=(1, 2)).min():
        raise RefusalError("That sentence gives me no motion.")
    if away[-_STAYING_STEPS:].max() > _AWAY * away.max():
        raise RefusalError("That motion would never come back to rest.")
    gaps = repertoire.distances(outline([attempt.poses], model.tick))
    if gaps.min() > repertoire.reach or away[0] > 2 * _AWAY * away.max():
        raise RefusalError("That motion is like none that I have learned.")
    nearest = np.flatnonzero(gaps <= gaps.min() + repertoire.tolerance / 2)
    contradicted = [repertoire.contradicted(attempt.words, int(behaviour)) for behaviour in nearest]
    if all(contradicted):
        raise RefusalError(f"The motion that I have in mind does not fit the word {contradicted[0]}.")


def attempts(model: MotionModel, sentences: Sequence[Words], scenes: Floats) -> Iterator[Attempt]:
    """Each sentence in its scene (in the network's units), from the settled state, unchecked."""
    for first in range(0, len(sentences), _BATCH):
        batch, seen = sentences[first : first + _BATCH], scenes[first : first + _BATCH]
        run = perform(model, batch, seen, model.settled(seen))
        for copy, words in enumerate(batch):
            poses = run.poses[model.listening_steps(words) :, copy][: horizon(model)]
            yield Attempt(words, seen[copy], model.joint_scale.outward(poses))


def perform(model: MotionModel, sentences: Sequence[Words], scenes: Floats, start: State) -> Run:
    steps = max(map(model.listening_steps, sentences)) + horizon(model)
    return model.network.run(start, model.cues(scenes, steps, sentences))


def horizon(model: MotionModel) -> int:
    """The steps within which any motion must be over."""
    return model.longest * 5 // 4 + 2 * _STAYING_STEPS


def moving_steps(poses: Floats, rest: Floats) -> tuple[int, int]:
    """The first step away from rest, and the first at which it is back for good."""
    away = np.abs(poses - rest).max(axis=1)
    clearly = np.flatnonzero(away >= _AWAY * away.max())
    start, stop = int(clearly[0]), int(clearly[-1]) + 1
    while start > 0 and _SETTING_OFF * away.max() < away[start - 1] < away[start]:
        start -= 1
    while stop < len(away) and _ARRIVED * away.max() < away[stop] < 0.9 * away[stop - 1]:
        stop += 1
    return start, stop
