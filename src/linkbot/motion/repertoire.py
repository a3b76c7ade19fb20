"""What a model was taught: its distinct behaviours, and the sentences and scenes that ask for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.motion.outlines import Outlines, distances
from linkbot.values.episode import Floats
from linkbot.values.words import Words

MATCH = 0.27  # a motion farther than this from a behaviour is not that behaviour
_SHORTLIST = 16
_NOVEL_SCENE = 1.0  # in the network's units


@dataclass(frozen=True, eq=False)
class Prompt:
    words: Words
    scene: Floats  # in the network's units
    behaviour: int
    inferred: bool


@dataclass(frozen=True, eq=False)
class Repertoire:
    behaviours: Outlines
    prompts: Sequence[Prompt]
    tolerance: float  # motions nearer than this count as one behaviour
    scene_free: frozenset[Words] = frozenset()  # sentences that give one motion whatever the scene

    @property
    def reach(self) -> float:
        """How far from a behaviour a motion may be and still be it: more where the teacher was uneven."""
        return max(MATCH, 2 * self.tolerance)

    @cached_property
    def sentences(self) -> dict[Words, set[int]]:
        """Each sentence, with the behaviours that it asks for in one scene or another."""
        return {words: {one.behaviour for one in prompts} for words, prompts in self._by_sentence.items()}

    def prompts_for(self, words: Words) -> list[Prompt]:
        return self._by_sentence.get(words, [])

    def distances(self, motion: Outlines) -> Floats:
        """From one motion to each behaviour. In a large repertoire, infinity for those plainly unlike."""
        rough = np.linalg.norm(motion.extremes - self.behaviours.extremes, axis=1) / motion.sizes
        rough += np.abs(np.log(motion.durations / self.behaviours.durations))
        near = np.argsort(rough)[:_SHORTLIST]
        result = np.full(len(self.behaviours), np.inf)
        result[near] = distances(self.behaviours[near], motion)
        return result

    def is_same(self, words: Words, generated: Outlines, shown: Outlines) -> bool:
        """Whether the motion generated for `words` is the one shown, and not another that resembles it."""
        to_shown, made = self.distances(shown), int(self.distances(generated).argmin())
        # Uneven repeats of one sentence may have been catalogued as several behaviours.
        both_taught = {made, int(to_shown.argmin())} <= self.sentences.get(words, set())
        alike = both_taught or to_shown[made] <= to_shown.min() + self.tolerance
        return bool(distances(generated, shown)[0] <= (self.reach if alike else self.tolerance))

    def is_in_order(self, words: Words) -> bool:
        """Whether each word was taught in that place of such a sentence, or beside those neighbours."""
        places, neighbours = self._word_order
        return places.issuperset(_places(words)) or neighbours.issuperset(_neighbours(words))

    def is_guesswork(self, words: Words, scene: Floats) -> bool:
        """Whether this scene is about as far from all those practised as scenes that change the motion."""
        prompts = self.prompts_for(words)
        if len(self.sentences.get(words, ())) < 2 or words in self.scene_free:
            return False
        nearest = min(np.linalg.norm(prompt.scene - scene) for prompt in prompts)
        return bool(nearest > _NOVEL_SCENE and nearest > 0.8 * self.rival_gaps(words).max())

    def rival_gaps(self, words: Words) -> Floats:
        """From the scene of each of the sentence's prompts to the nearest that asks for another behaviour."""
        prompts = self.prompts_for(words)
        scenes, behaviours = (
            np.array([one.scene for one in prompts]),
            np.array([one.behaviour for one in prompts]),
        )
        rivals = {behaviour: scenes[behaviours != behaviour] for behaviour in self.sentences[words]}
        return np.array(
            [np.linalg.norm(rivals[one.behaviour] - one.scene, axis=1).min(initial=np.inf) for one in prompts]
        )

    def contradicted(self, words: Words, behaviour: int) -> str | None:
        """A word of the sentence whose opposite this behaviour was taught with, if there is one."""
        for word in words:
            for other in self.alternatives.get(word, ()):
                opposed = self.differ(word, other) and {word, other} <= self._plain_words
                if opposed and behaviour in self._meanings[other]:
                    return word
        return None

    def differ(self, word: str, other: str) -> bool:
        """Whether no behaviour was taught with both words, as with "left" and "right"."""
        return self._meanings[word].isdisjoint(self._meanings[other])

    @cached_property
    def alternatives(self) -> dict[str, set[str]]:
        """The words that stand in each word's place in otherwise equal sentences."""
        frames = defaultdict(set)
        alternatives: dict[str, set[str]] = defaultdict(set)
        for words in self.sentences:
            for place, word in enumerate(words):
                frames[words[:place], words[place + 1 :]].add(word)
        for fillers in frames.values():
            for word in fillers:
                alternatives[word] |= fillers - {word}
        return {word: others for word, others in alternatives.items() if others}

    @cached_property
    def _by_sentence(self) -> dict[Words, list[Prompt]]:
        prompts = defaultdict(list)
        for prompt in self.prompts:
            prompts[prompt.words].append(prompt)
        return dict(prompts)

    @cached_property
    def _plain_words(self) -> set[str]:
        return {word for words in self.scene_free for word in words}

    @cached_property
    def _meanings(self) -> dict[str, set[int]]:
        meanings: dict[str, set[int]] = defaultdict(set)
        for words, behaviours in self.sentences.items():
            for word in words:
                meanings[word] |= behaviours
        return dict(meanings)

    @cached_property
    def _word_order(self) -> tuple[set[object], set[object]]:
        return (
            {place for words in self.sentences for place in _places(words)},
            {pair for words in self.sentences for pair in _neighbours(words)},
        )


def _places(words: Words) -> list[object]:
    return [(len(words), place, word) for place, word in enumerate(words)] or [()]


def _neighbours(words: Words) -> list[object]:
    return list(zip(("", *words), (*words, ""), strict=True))
