"""The networks at work, run again from the same model files, so that the core never waits for a plot."""

import itertools
import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.console.course import Course
from linkbot.cores.learned import LearnedMotions
from linkbot.dialogue.lessons import COMMANDS
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.dialogue.readers import GrammarReader, Reading
from linkbot.grammar.model import Understanding
from linkbot.motion.analysis import principal_components, traces
from linkbot.motion.model import MotionModel
from linkbot.motion.rehearsal import moving_steps, perform
from linkbot.stack import parts
from linkbot.stack.dialogue import understanding
from linkbot.stack.setup import Setup
from linkbot.values.episode import Floats
from linkbot.values.errors import RefusalError
from linkbot.values.scene import SceneObject
from linkbot.values.words import Words, split_words

MOST_WORDS = 30  # of a sentence whose guesses are shown; each costs a reading of all before it
_MOST_CYCLES = 16
_SAME_POSE = 0.04  # radians


@dataclass(frozen=True, eq=False)
class Atlas:
    """An MTRNN's slow layer in the plane of its first two principal components."""

    cycles: Floats  # behaviour, step, 2
    centre: Floats
    axes: Floats  # unit, 2

    @classmethod
    def of(cls, model: MotionModel) -> "Atlas":
        slow = traces(model).slow
        cycles, rows = principal_components(slow, 2)[0], slow.reshape(-1, slow.shape[-1])
        centre = rows.mean(axis=0)
        axes = np.linalg.lstsq(rows - centre, cycles.reshape(-1, 2), rcond=None)[0]
        return cls(cycles[:: -(-len(cycles) // _MOST_CYCLES)], centre, axes)


@dataclass(frozen=True, eq=False)
class Cycle:
    """One sentence's way through the slow layer: listening, moving, and back to waiting."""

    words: Words
    atlas: Atlas
    path: Floats  # step, 2
    word_ends: list[int]
    first: int  # the step at which the motion starts
    joints: tuple[str, ...]
    poses: Floats  # of the motion, from that step on

    def step_reached(self, course: Course) -> int:
        """Match the network's poses with the core's, which may come later or slower, but come in order."""
        columns, done = [course.joints.index(joint) for joint in self.joints], 0
        for time, pose in course.planned:
            if time > course.reached or done == len(self.poses):
                break
            done += bool(np.abs(pose[columns] - self.poses[done]).max() < _SAME_POSE)
        return len(self.path) - 1 if done == len(self.poses) else self.first + done - 1


class Insight:
    """Good until the next lesson. Keep to one thread."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._grounding, lessons = understanding(setup)
        self._reader = lessons.reader(COMMANDS)
        self._atlases: dict[MotionModel, Atlas] = {}

    @cached_property
    def _learned(self) -> LearnedMotions | None:
        return parts.planner(self._setup).learned

    def guesses(self, words: Words) -> list[tuple[str, Understanding]]:
        """The ESN's guess after each word. Empty for the mtrnn core, which has no grammar."""
        if not isinstance(self._reader, GrammarReader):
            return []
        counts = range(1, min(len(words), MOST_WORDS) + 1)
        guesses = [(words[count - 1], self._reader.grammar.understand(words[:count])) for count in counts]
        if len(words) > MOST_WORDS:
            guesses.append(("…", self._reader.grammar.understand(words)))
        return guesses

    def cycle(self, words: Words, objects: tuple[SceneObject, ...]) -> Cycle | None:
        """None for a scripted skill."""
        if not (self._learned and (model := self._learned.model_for(words))):
            return None
        if model not in self._atlases:
            self._atlases[model] = Atlas.of(model)
        atlas, scene = self._atlases[model], model.see(self._learned.features(objects))[None]
        run, listening = perform(model, [words], scene, model.settled(scene)), model.listening_steps(words)
        poses = model.joint_scale.outward(run.poses[listening:, 0])
        start, stop = moving_steps(poses, model.rest_pose)
        path = (run.potentials[:, 0, model.network.wiring.fast :] - atlas.centre) @ atlas.axes
        ends = [model.settings.word_steps * count - 1 for count in range(1, len(words) + 1)]
        return Cycle(words, atlas, path, ends, listening + start, model.joints, poses[start:stop])

    def suggestions(self, objects: tuple[SceneObject, ...], count: int) -> list[str]:
        """A spread of the sentences that would work on this table."""
        actions = self._grounding.possible_actions(objects)
        chance = random.Random(0)
        # Each verb in turn, and of its sentences the short ones first.
        kinds = [
            sorted(alike, key=lambda words: (len(words), chance.random()))
            for _, alike in itertools.groupby(actions, key=lambda words: words[0])
        ]
        spread = filter(None, itertools.chain(*itertools.zip_longest(*kinds)))
        return list(itertools.islice(filter(None, map(self._sentence_for, spread)), count))

    def _sentence_for(self, action: Words) -> str:
        """Empty if the robot would not take it up at once."""
        meaning = bare_meaning(action)
        sentence = self._reader.phrase(meaning)
        try:
            return (
                sentence if sentence and self._reader.read(split_words(sentence)) == Reading(meaning) else ""
            )
        except RefusalError:
            return ""
