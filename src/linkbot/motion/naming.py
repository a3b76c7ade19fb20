"""The reverse direction: from a motion to a sentence that describes it."""

import numpy as np

from linkbot.motion.model import MotionModel
from linkbot.motion.outlines import outline
from linkbot.motion.sampling import at_ticks, round_trip
from linkbot.values.episode import Motion
from linkbot.values.words import Words


def name_motion(model: MotionModel, motion: Motion) -> Words | None:
    """The shortest taught sentence that is true of this motion whatever the scene, or None.

    The motion may be measured, at any rate, and may hold more joints than the model's.
    """
    if len(motion.times) < 2 or not set(model.joints) <= set(motion.joints):
        return None
    motion = motion_of(model.joints, motion)
    if not np.isfinite(motion.poses).all():
        return None
    poses = at_ticks(motion, model.tick)
    if model.one_way:
        poses = round_trip(poses, model.rest_pose, model.tick)
    repertoire = model.repertoire
    gaps = repertoire.distances(outline([poses], model.tick))
    if gaps.min() > repertoire.reach:
        return None
    # Behaviours that the demonstrations' own unevenness split apart are all candidates.
    margin = gaps.min() + repertoire.tolerance
    fits = {
        words: gap
        for words, behaviours in repertoire.sentences.items()
        if (gap := min(gaps[behaviour] for behaviour in behaviours)) <= margin
        and words not in model.unlearned
    }
    always_true = [words for words in fits if words in repertoire.scene_free]
    if always_true:
        return min(
            always_true, key=lambda words: (fits[words], len(words), -len(repertoire.prompts_for(words)))
        )
    # "Reach" follows the scene, yet it is true of every reach if no other sentence asks for one.
    best = [words for words, gap in fits.items() if gap == gaps.min()]
    return best[0] if len(best) == 1 else None


def motion_of(joints: tuple[str, ...], motion: Motion) -> Motion:
    """Just these joints, in this order, without rows that repeat a time."""
    rows = np.diff(motion.times, prepend=-np.inf) > 0
    columns = [motion.joints.index(joint) for joint in joints]
    return Motion(joints, motion.times[rows], motion.poses[rows][:, columns])
