"""A sentence's motion, through the same gate and rehearsal as a live one, with no robot."""

import numpy as np

from linkbot.cores.planner import joined
from linkbot.dialogue.abilities.practising import settled
from linkbot.dialogue.lessons import COMMANDS
from linkbot.stack import parts
from linkbot.stack.dialogue import understanding
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.values.episode import Episode, Motion
from linkbot.values.situation import Situation
from linkbot.values.words import split_words

_LEVELS = "▁▂▃▄▅▆▇█"
_COLUMNS = 48
_STILL = 0.02  # radians


def imagine(sentence: str, options: Options) -> Episode:
    """Raises RefusalError where the robot would refuse or ask."""
    setup, words = Setup(options), split_words(sentence)
    (grounding, lessons), planner = understanding(setup), parts.planner(setup)
    meaning = settled(lessons.reader(COMMANDS).read(words), grounding, setup.objects)
    plans = planner.rehearse(meaning.predicates, Situation(setup.robot.rest_pose, setup.objects))
    motion = joined([plan.motion for plan in plans])
    # The joints that a network drives, so that the file can be set beside its demonstrations.
    learned = planner.learned and all(
        planner.learned.knows((p.name, *p.arguments)) for p in meaning.predicates
    )
    joints = planner.learned.joints if planner.learned and learned else motion.joints
    return Episode(
        str(meaning), words, Motion(joints, motion.times, motion.poses[:, setup.robot.columns(joints)])
    )


def sketch(episode: Episode) -> str:
    """Each joint that moves, as a line of bars over time."""
    motion = episode.motion
    poses = motion.at(np.linspace(0, motion.duration, _COLUMNS))
    lines = [f"{episode.name}: {motion.duration:.1f} s"]
    for name, angles in zip(motion.joints, poses.T, strict=True):
        low, high = angles.min(), angles.max()
        if high - low > _STILL:
            bars = "".join(_LEVELS[round(7 * (angle - low) / (high - low))] for angle in angles)
            lines.append(f"{name:18} {bars} {low:6.2f} to {high:5.2f} rad")
    return "\n".join(lines)
