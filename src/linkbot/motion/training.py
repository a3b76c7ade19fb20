"""Training a new model from demonstrations."""

from collections.abc import Sequence

import msgspec
import numpy as np

from linkbot.motion.analogies import inferred_lessons
from linkbot.motion.cataloguing import catalogue
from linkbot.motion.lessons import Course, Lesson, plan_course
from linkbot.motion.limits import check_steps, checked_episodes
from linkbot.motion.model import MotionModel, Scale
from linkbot.motion.network import Network, Wiring
from linkbot.motion.repertoire import Repertoire
from linkbot.motion.sampling import resample
from linkbot.motion.scaling import Ranges, joint_scale, paper_scale, scene_scale
from linkbot.motion.settings import TrainingSettings
from linkbot.motion.timing import choose_tick
from linkbot.motion.training_loop import Progress, Training, practise
from linkbot.values.episode import Episode, Floats

# The bell task has about this many steps of distinct motion, and the paper's network suits it.
_PAPER_LOAD = 400


def train(
    episodes: Sequence[Episode],
    settings: TrainingSettings,
    seed: int = 0,
    progress: Progress | None = None,
    ranges: Ranges | None = None,
) -> Training:
    """The paper's protocol scales the joints by their `ranges`, where those are known."""
    episodes = checked_episodes(episodes)
    joints, features = episodes[0].motion.joints, tuple(sorted(episodes[0].scene))
    motions = [episode.motion for episode in episodes]
    tick = settings.tick or choose_tick(motions)
    check_steps(episodes, tick)
    rest = _usual(np.array([resample(motion, np.zeros(1), tick)[0] for motion in motions]))
    scenes = np.array([[episode.scene[name] for name in features] for episode in episodes])
    seeing = scene_scale(scenes)
    course = plan_course(episodes, seeing.inward(scenes), rest, tick)
    settings = msgspec.structs.replace(settings, tick=tick)
    return train_on(course, joints, rest, features, seeing, settings, seed, progress, ranges)


def train_on(
    course: Course,
    joints: tuple[str, ...],
    rest: Floats,
    features: tuple[str, ...],
    seeing: Scale,
    settings: TrainingSettings,
    seed: int = 0,
    progress: Progress | None = None,
    ranges: Ranges | None = None,
) -> Training:
    """A new model for lessons that are ready, at the settings' tick."""
    assert settings.tick
    tick = settings.tick
    repertoire = catalogue(course.lessons, tick, 1.5 * course.unevenness)
    if settings.analogies:
        course.lessons += inferred_lessons(course, repertoire, rest, tick)
        repertoire = catalogue(course.lessons, tick, repertoire.tolerance)
    settings = completed(settings, tick, course.lessons, repertoire)
    vocabulary = tuple(sorted({word for lesson in course.lessons for word in lesson.words}))
    by_range = paper_scale(joints, ranges or {}) if settings.protocol == "paper" else None
    wiring = Wiring.of(settings, len(joints), len(features), len(vocabulary))
    random = np.random.default_rng(seed)
    model = MotionModel(
        network=Network.of(settings, wiring, wiring.random_weights(random)),
        joints=joints,
        scene_features=features,
        vocabulary=vocabulary,
        tick=tick,
        rest_pose=rest,
        joint_scale=by_range or joint_scale([lesson.poses for lesson in course.lessons], rest),
        scene_scale=seeing,
        longest=max(len(lesson.poses) for lesson in course.lessons),
        approach=course.approach,
        one_way=course.one_way,
        repertoire=repertoire,
        unlearned={},
        settings=settings,
        seed=seed,
    )
    return practise(model, course, np.ones(len(course.lessons)), random, progress)


def _usual(poses: np.ndarray) -> np.ndarray:
    """The mean of the poses near the median, so that a few odd starts do not move the rest pose."""
    gaps = np.abs(poses - np.median(poses, axis=0)).max(axis=1)
    return poses[gaps <= 3 * np.median(gaps)].mean(axis=0)


def completed(
    settings: TrainingSettings, tick: float, lessons: Sequence[Lesson], repertoire: Repertoire
) -> TrainingSettings:
    """More units and more updates for more to learn. Repeats add nothing to the load."""
    # Behaviours that one sentence gives in different scenes are mostly variations of each other.
    distinct = min(len(repertoire.behaviours), 2 * len(repertoire.sentences))
    load = distinct * float(np.mean([len(lesson.poses) for lesson in lessons])) / _PAPER_LOAD
    growth = float(np.clip((load / 2) ** 0.35, 1, 2.4))
    return msgspec.structs.replace(
        settings,
        tick=tick,
        fast_units=settings.fast_units or 8 * round(10 * growth),
        slow_units=settings.slow_units or 2 * round(15 * growth),
        updates=settings.updates
        or int(np.clip(1200 * len(lessons) ** 0.25 * max(load, 1) ** 0.2, 1500, 5000)),
    )
