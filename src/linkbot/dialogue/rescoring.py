"""Choosing among a recogniser's alternatives, by sound, by sense and by the scene. All scores are in nats."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linkbot.dialogue.readers import Reading
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.transcripts import Alternatives
from linkbot.values.words import Words


@dataclass(frozen=True)
class Weights:
    fit: float = 0.2  # of the grammar's log-probability that these words, roles and action go together
    doubt: float = 2.0  # the cost of a reading that the robot would ask about
    no_command: float = 5.0  # the cost of a transcript that the gate refuses
    scene: float = 8.0  # what the scene can add or take
    clear: float = 2.0  # the lead in sound and in sense from which the scene has no say
    sure: float = 2.0  # the lead that a command needs for the robot to act without asking


WEIGHTS = Weights()


@dataclass(frozen=True)
class Choice:
    meaning: Meaning
    wordings: list[Words]  # the alternatives that mean it, the likeliest first
    sure: bool  # it is well ahead of every other command, without the scene's help

    @property
    def words(self) -> Words:
        return self.wordings[0]

    def bears_out(self, accepted: Words) -> bool:
        """Whether the robot may act on what the recogniser accepted, without asking."""
        return self.sure and accepted in self.wordings


def choose(
    alternatives: Alternatives,
    read: Callable[[Words], Reading],
    suits_scene: Callable[[Meaning], float],
    weights: Weights = WEIGHTS,
) -> Choice | None:
    """None if what was said is likelier to be no command. `suits_scene` gives from 0 to 1."""
    readings: dict[Words, Reading] = {}
    for words in alternatives:
        try:
            readings[words] = read(words)
        except RefusalError:
            continue
    if not readings:
        return None
    heard = max(alternatives[words] for words in readings)
    if max(alternatives.values()) - weights.no_command > heard:
        return None
    wordings: dict[Meaning, dict[Words, float]] = defaultdict(dict)
    for words, reading in readings.items():
        sense = weights.fit * reading.fit - weights.doubt * (not reading.sure)
        wordings[reading.meaning][words] = alternatives[words] + sense
    scores = {meaning: float(np.logaddexp.reduce(list(each.values()))) for meaning, each in wordings.items()}
    sounds = {meaning: max(alternatives[words] for words in each) for meaning, each in wordings.items()}
    first = max(scores, key=scores.__getitem__)
    close = [
        one for one in scores if min(scores[first] - scores[one], sounds[first] - sounds[one]) < weights.clear
    ]
    best = max(close, key=lambda meaning: scores[meaning] + weights.scene * suits_scene(meaning))
    rival = max((score for meaning, score in scores.items() if meaning != best), default=-np.inf)
    said = sorted(wordings[best], key=lambda words: -wordings[best][words])
    return Choice(best, said, scores[best] - rival >= weights.sure)
