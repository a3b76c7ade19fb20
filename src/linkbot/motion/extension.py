"""Adding motions to a trained model without forgetting the others.

The old demonstrations are not needed: the network first performs all that it knows, and then practises
those performances beside the new lessons.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from linkbot.motion.analogies import inferred_lessons
from linkbot.motion.cataloguing import catalogue, varied_scenes
from linkbot.motion.lessons import SAME_SCENE, Lesson, plan_course
from linkbot.motion.limits import check_steps, checked_episodes, with_joints_of
from linkbot.motion.model import MotionModel, Scale
from linkbot.motion.network import Network, Wiring
from linkbot.motion.rehearsal import attempts, moving_steps
from linkbot.motion.scaling import WIDEST_MOVE, joint_scale
from linkbot.motion.settings import TrainingSettings
from linkbot.motion.training import completed
from linkbot.motion.training_loop import Progress, Training, practise
from linkbot.values.episode import Episode
from linkbot.values.errors import LinkbotError

_NEW_SHARE = 0.3  # of the practice, at least
_SCENES = 24  # in which a motion that has no scene of its own is practised
_UPDATES = 2500


def extend(
    model: MotionModel, episodes: Sequence[Episode], seed: int = 0, progress: Progress | None = None
) -> Training:
    """A new model that also knows `episodes`. A sentence taught again in the same scene is replaced.

    Joints that the episodes lack stay at rest, and episodes with no scene hold in every scene.
    """
    if model.settings.protocol == "paper":
        raise LinkbotError(
            "A model of the paper's protocol cannot be added to; train it again on everything."
        )
    episodes = [with_joints_of(model, episode) for episode in checked_episodes(episodes)]
    check_steps(episodes, model.tick)
    features = model.scene_features if episodes[0].scene else ()
    if set(episodes[0].scene) != set(features):
        raise LinkbotError(
            f"{episodes[0].name} has other scene features than the model "
            f"({', '.join(model.scene_features) or 'none'}); give the same ones, or none."
        )
    scenes = np.array([model.see(episode.scene) if features else [] for episode in episodes])
    course = plan_course(episodes, scenes, model.rest_pose, model.tick, model.approach)
    old = [
        lesson for lesson in _performances(model, course.approach) if not _is_replaced(lesson, course.lessons)
    ]
    new = course.lessons
    if not features:
        new = [replace(one, scene=scene) for one in new for scene in varied_scenes(model.repertoire, _SCENES)]
    repertoire = catalogue(old + new, model.tick, max(model.repertoire.tolerance, 1.5 * course.unevenness))
    if model.settings.analogies:
        new += inferred_lessons(replace(course, lessons=old + new), repertoire, model.rest_pose, model.tick)
        repertoire = catalogue(old + new, model.tick, repertoire.tolerance)
    course.lessons = old + new

    wanted = completed(TrainingSettings(), model.tick, course.lessons, repertoire)
    settings = msgspec.structs.replace(
        model.settings,
        fast_units=max(model.network.wiring.fast, wanted.fast_units or 0),
        slow_units=max(model.network.wiring.slow, wanted.slow_units or 0),
        updates=_UPDATES,
    )
    scale = joint_scale([lesson.poses for lesson in course.lessons], model.rest_pose)
    if scale.gain[0] * 0.85 / WIDEST_MOVE > model.joint_scale.gain[0]:
        scale = model.joint_scale  # the new motions fit
    new_words = sorted({word for lesson in new for word in lesson.words}.difference(model.vocabulary))
    random = np.random.default_rng(seed)
    grown = replace(
        model,
        network=_grown(model, settings, len(new_words), scale, random),
        vocabulary=(*model.vocabulary, *new_words),
        joint_scale=scale,
        longest=max(len(lesson.poses) for lesson in course.lessons),
        approach=course.approach,
        one_way=model.one_way or course.one_way,
        repertoire=repertoire,
        unlearned={},
        settings=settings,
    )
    retaught = {lesson.words for lesson in new}
    course.faults |= {words: cause for words, cause in model.unlearned.items() if words not in retaught}
    boost = max(1, _NEW_SHARE / (1 - _NEW_SHARE) * len(old) / len(new))
    return practise(grown, course, np.repeat([1.0, boost], [len(old), len(new)]), random, progress)


def _performances(model: MotionModel, approach: int) -> list[Lesson]:
    prompts = [prompt for prompt in model.repertoire.prompts if prompt.words not in model.unlearned]
    tried = attempts(model, [prompt.words for prompt in prompts], np.array([one.scene for one in prompts]))
    lead, lessons = np.tile(model.rest_pose, (approach - model.approach, 1)), []
    for prompt, attempt in zip(prompts, tried, strict=True):
        _, stop = moving_steps(attempt.poses, model.rest_pose)
        poses = np.vstack([lead, attempt.poses[:stop], model.rest_pose])
        lessons.append(Lesson(prompt.words, prompt.scene, poses, inferred=prompt.inferred))
    return lessons


def _is_replaced(old: Lesson, lessons: Sequence[Lesson]) -> bool:
    return any(
        new.words == old.words
        and (not new.scene.size or np.linalg.norm(new.scene - old.scene) <= 4 * SAME_SCENE)
        for new in lessons
    )


def _grown(
    model: MotionModel, settings: TrainingSettings, new_words: int, scale: Scale, random: np.random.Generator
) -> Network:
    """The same network with room for more words and units. New units have no say until they earn it."""
    old = model.network.wiring
    wiring = Wiring.of(settings, old.joints, old.features, old.words + new_words)
    units = np.r_[: old.fast, wiring.fast : wiring.fast + old.slow]
    rows = np.r_[: old.inputs, wiring.inputs, wiring.inputs + 1 + units]
    columns = np.r_[units, wiring.units : wiring.shape[1]]
    weights = wiring.random_weights(random)
    weights[wiring.inputs + 1 :, columns] = 0
    weights[np.ix_(rows, columns)] = model.network.weights
    shrinkage = float(scale.gain[0] / model.joint_scale.gain[0])
    weights[: wiring.joints] /= shrinkage
    weights[wiring.blocks[2]] *= shrinkage
    return Network.of(settings, wiring, weights)
