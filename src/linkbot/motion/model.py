"""A trained MTRNN with everything needed to use it: its words, its units and what it was taught."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.motion.network import Network, Singles, State
from linkbot.motion.repertoire import Repertoire
from linkbot.motion.settings import TrainingSettings
from linkbot.values.episode import Floats
from linkbot.values.scene import FEATURE_SIZE
from linkbot.values.words import Words

_SETTLING_STEPS = 100


@dataclass(frozen=True, eq=False)
class Scale:
    """From outside units to the network's, column by column."""

    centre: Floats
    gain: Floats

    def inward(self, values: Floats) -> Floats:
        return (values - self.centre) * self.gain

    def outward(self, values: np.ndarray) -> Floats:
        return values / self.gain + self.centre


@dataclass(frozen=True, eq=False)
class MotionModel:
    network: Network
    joints: tuple[str, ...]
    scene_features: tuple[str, ...]
    vocabulary: tuple[str, ...]
    tick: float  # seconds
    rest_pose: Floats  # radians
    joint_scale: Scale
    scene_scale: Scale
    longest: int  # steps of the longest motion taught
    approach: int  # steps from the end of the pause to a demonstration's first pose
    one_way: bool  # whether training added a way from rest, or back to it, to some demonstration
    repertoire: Repertoire
    unlearned: Mapping[Words, str]  # sentences that training gave up on, and why
    settings: TrainingSettings
    seed: int
    imagined: frozenset[Words] = frozenset()  # sentences whose one example came from the imagery network

    @property
    def delay(self) -> int:
        return self.network.delay

    @cached_property
    def sentences(self) -> list[str]:
        """The distinct sentences that were demonstrated, or imagined in their place."""
        return sorted({" ".join(prompt.words) for prompt in self.repertoire.prompts if not prompt.inferred})

    def see(self, scene: Mapping[str, float]) -> Floats:
        """The scene in the network's units."""
        return self.scene_scale.inward(np.array([scene[name] for name in self.scene_features], float))

    def hear(self, words: Words) -> Singles:
        """The word inputs, step by step: a triangle for each word, then the pause."""
        width = self.settings.word_steps
        triangle = FEATURE_SIZE * (1 - np.abs(2 * np.arange(1, width + 1) / width - 1))
        levels = np.zeros((self.listening_steps(words), len(self.vocabulary)), np.float32)
        for place, word in enumerate(words):
            levels[place * width : (place + 1) * width, self.vocabulary.index(word)] = triangle
        return levels

    def listening_steps(self, words: Words) -> int:
        return len(words) * self.settings.word_steps + self.settings.pause_steps

    def cues(self, scenes: Floats, steps: int, sentences: Sequence[Words] = ()) -> Singles:
        """Inputs for a copy of the network in each scene, which hears its sentence and then silence."""
        features = len(self.scene_features)
        cues = np.zeros((steps, len(scenes), features + len(self.vocabulary)), np.float32)
        cues[..., :features] = scenes
        for copy, words in enumerate(sentences):
            cues[: self.listening_steps(words), copy, features:] = self.hear(words)
        return cues

    def settled(self, scenes: Floats) -> State:
        """The state in which the network waits in each scene."""
        blank = self.network.blank_state(len(scenes))
        return self.network.run(blank, self.cues(scenes, _SETTLING_STEPS)).end
