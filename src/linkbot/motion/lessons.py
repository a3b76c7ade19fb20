"""From demonstrations as people make them to lessons that a network can learn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from linkbot.motion.outlines import distances, gather, outline
from linkbot.motion.sampling import at_ticks, round_trip, transit_steps
from linkbot.motion.timing import common_timing
from linkbot.values.episode import Episode, Floats
from linkbot.values.words import Words

_SAME_PATH = 0.7  # repeats of a sentence that differ more than this are different motions
SAME_SCENE = 0.05  # in the network's units
_STILL = 0.01  # radians


@dataclass(frozen=True, eq=False)
class Lesson:
    words: Words
    scene: Floats  # in the network's units
    poses: Floats  # radians, one tick apart, from rest to rest: the mean of the repeats
    spread: Floats | float = 0.0  # their variance
    inferred: bool = False  # by analogy; never demonstrated


@dataclass
class Course:
    lessons: list[Lesson] = field(default_factory=list)
    approach: int = 0  # steps from rest to a demonstration's first pose
    one_way: bool = False  # whether some demonstration starts or ends away from rest
    unevenness: float = 0.0  # the usual distance of a repeat from the mean of its like
    faults: dict[Words, str] = field(default_factory=dict)  # sentences that cannot be learned, and why
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Take:
    episode: Episode
    scene: Floats
    poses: Floats
    path: int  # the same for takes that are repeats of one motion


def plan_course(
    episodes: Sequence[Episode], scenes: Floats, rest: Floats, tick: float, least_approach: int = 0
) -> Course:
    """`scenes` has a row for each episode, in the network's units."""
    by_sentence = defaultdict(list)
    for index, episode in enumerate(episodes):
        by_sentence[episode.words].append(index)
    course, kept, unevenness = Course(), [], []
    for indices in by_sentence.values():
        takes, differences = _aligned([episodes[index] for index in indices], scenes[indices], tick)
        unevenness += differences
        kept += [_agreeing(alike, course) for alike in _by_scene(takes)]
    means = [np.mean([take.poses for take in takes], axis=0) for takes in kept]
    course.approach = max(least_approach, *(transit_steps(poses, rest, tick) for poses in means))
    course.one_way = course.approach > 0 or any(transit_steps(poses[::-1], rest, tick) for poses in means)
    course.unevenness = float(np.median(unevenness)) if unevenness else 0.0
    for takes, mean in zip(kept, means, strict=True):
        words, poses = takes[0].episode.words, round_trip(mean, rest, tick, course.approach)
        if np.ptp(poses, axis=0).max() < _STILL:
            course.faults[words] = f"nothing moves in {takes[0].episode.name}"
        spread = np.zeros_like(poses)
        spread[course.approach :][: len(mean)] = np.var([take.poses for take in takes], axis=0)
        course.lessons.append(Lesson(words, np.mean([take.scene for take in takes], axis=0), poses, spread))
    return course


def _aligned(episodes: Sequence[Episode], scenes: Floats, tick: float) -> tuple[list[_Take], list[float]]:
    outlines = outline([at_ticks(episode.motion, tick) for episode in episodes], tick)
    takes, differences = [], []
    for path, group in enumerate(gather(outlines.unit_sized(), _SAME_PATH, tempo=False)):
        motions = [episodes[index].motion for index in group]
        repeats = common_timing(motions, outlines[group], scenes[group], tick)
        if max(map(len, repeats)) == min(map(len, repeats)) and len(group) > 1:
            typical = outline([np.mean(repeats, axis=0)], tick)
            differences += list(distances(typical, outlines[group]))
        takes += [_Take(episodes[i], scenes[i], poses, path) for i, poses in zip(group, repeats, strict=True)]
    return takes, differences


def _by_scene(takes: list[_Take]) -> list[list[_Take]]:
    groups, left = [], np.arange(len(takes))
    scenes = np.array([take.scene for take in takes])
    while len(left):
        near = np.linalg.norm(scenes[left] - scenes[left[0]], axis=1) <= SAME_SCENE
        groups.append([takes[index] for index in left[near]])
        left = left[~near]
    return groups


def _agreeing(takes: list[_Take], course: Course) -> list[_Take]:
    """The takes that show the commonest motion. A blend of two motions is one that nobody showed."""
    paths = [take.path for take in takes]
    commonest = max(paths, key=paths.count)
    kept = [take for take in takes if take.path == commonest]
    odd = [take.episode.name for take in takes if take.path != commonest]
    words = takes[0].episode.words
    if len(odd) >= len(kept):
        course.faults[words] = f"{kept[0].episode.name} and {odd[0]} show different motions for it"
    elif odd:
        course.notes.append(f"Left out {', '.join(odd)}: unlike the other repeats of '{' '.join(words)}'.")
    steps = min(len(take.poses) for take in kept)
    return [_Take(take.episode, take.scene, take.poses[:steps], take.path) for take in kept]
