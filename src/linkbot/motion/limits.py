"""What a set of demonstrations must be like to be learned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkbot.motion.model import MotionModel
from linkbot.motion.naming import motion_of
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError

MAX_EPISODES = 20_000
MAX_SECONDS = 300
MAX_JOINTS = 128
MAX_FEATURES = 256
MAX_SENTENCE = 40
MAX_VOCABULARY = 1000
MAX_STEPS = 2000


def checked_episodes(episodes: Sequence[Episode]) -> list[Episode]:
    """The same episodes with their joints in one order. Raises LinkbotError for any that cannot be used."""
    if not episodes:
        raise LinkbotError("There are no demonstrations; give at least one.")
    first = episodes[0]
    joints = first.motion.joints
    _at_most(len(episodes), MAX_EPISODES, "demonstrations", "The set")
    _at_most(len({word for one in episodes for word in one.words}), MAX_VOCABULARY, "words", "The vocabulary")
    _at_most(len(joints), MAX_JOINTS, "joints", first.name)
    _at_most(len(first.scene), MAX_FEATURES, "scene features", first.name)
    for episode in episodes:
        name, motion = episode.name, episode.motion
        if not episode.words:
            raise LinkbotError(f"{name} has no sentence; give it one.")
        if set(motion.joints) != set(joints) or set(episode.scene) != set(first.scene):
            raise LinkbotError(f"{name} has other joints or scene features than {first.name}; use the same.")
        if len(motion.times) < 2 or not (np.diff(motion.times) > 0).all():
            raise LinkbotError(f"{name} needs two poses or more, at rising times; record it again.")
        if not (np.isfinite(motion.poses).all() and np.isfinite(list(episode.scene.values())).all()):
            raise LinkbotError(f"{name} holds NaN or infinity; record it again.")
        _at_most(motion.duration, MAX_SECONDS, "seconds", name)
        _at_most(len(episode.words), MAX_SENTENCE, "words", f"The sentence of {name}")
    return [replace(episode, motion=motion_of(joints, episode.motion)) for episode in episodes]


def with_joints_of(model: MotionModel, episode: Episode) -> Episode:
    """The episode with the model's joints, in any letter case. Those that it lacks stay at rest."""
    motion, known = episode.motion, [joint.casefold() for joint in model.joints]
    poses = np.tile(model.rest_pose, (len(motion.times), 1))
    for joint, angles in zip(motion.joints, motion.poses.T, strict=True):
        if joint.casefold() not in known:
            raise LinkbotError(
                f"{episode.name} has the joint {joint}, which the model lacks; "
                f"use only {', '.join(model.joints)}, or train a new model."
            )
        poses[:, known.index(joint.casefold())] = angles
    return replace(episode, motion=Motion(model.joints, motion.times, poses))


def check_steps(episodes: Sequence[Episode], tick: float) -> None:
    longest = max(episodes, key=lambda episode: episode.motion.duration)
    _at_most(round(longest.motion.duration / tick), MAX_STEPS, f"ticks of {tick:g} s", longest.name)


def _at_most(amount: float, limit: int, unit: str, what: str) -> None:
    if amount > limit:
        raise LinkbotError(f"{what} has {amount:g} {unit}, over the limit of {limit}; split or shorten it.")
