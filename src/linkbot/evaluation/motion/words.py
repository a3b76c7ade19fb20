"""Evidence that the words control the motion: swapped words change it, and non-sentences are refused."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from linkbot.evaluation.motion.scores import Scores, refusal_of
from linkbot.motion.outlines import distances, outline
from linkbot.motion.rehearsal import attempts
from linkbot.values.words import Words

_CASES = 24  # for each word
_TRIALS = 100  # for each kind of non-sentence


@dataclass(frozen=True)
class WordEffect:
    word: str
    swaps: int
    changed: int  # to another behaviour
    refused: int
    change: float  # mean joint RMSE between the two motions, radians


@dataclass(frozen=True)
class Refusals:
    kind: str
    tried: int
    reasons: Counter[str]

    @property
    def refused(self) -> int:
        return self.reasons.total()


def word_effects(scores: Scores, seed: int = 0) -> list[WordEffect]:
    """Swap each word, in the scored sentences, for words that were taught in its place."""
    model, random = scores.model, np.random.default_rng(seed)
    repertoire = model.repertoire
    cases: dict[str, list[tuple[Words, Words, np.ndarray]]] = defaultdict(list)
    for one in scores.episodes:
        words = one.episode.words
        for place, word in enumerate(words if one.generated else ()):
            others = sorted(repertoire.alternatives.get(word) or set(model.vocabulary) - {word})
            cases[word] += [
                (words, (*words[:place], other, *words[place + 1 :]), one.scene) for other in others
            ]
    effects = []
    for word, options in sorted(cases.items()):
        options = [case for case in options if repertoire.is_in_order(case[1])] or options
        if not options:
            continue
        originals, swapped, scenes = zip(
            *(options[i] for i in random.permutation(len(options))[:_CASES]), strict=True
        )
        before, after = (
            list(attempts(model, sentences, np.array(scenes))) for sentences in (originals, swapped)
        )
        old, new = [one.poses for one in before], [one.poses for one in after]
        refused = np.array([bool(refusal_of(model, one.words, one)) for one in after])
        changed = distances(outline(old, model.tick), outline(new, model.tick)) > repertoire.tolerance
        change = np.sqrt(np.mean((np.array(old) - new) ** 2, axis=(1, 2))).mean()
        effects.append(
            WordEffect(word, len(old), int(np.sum(changed & ~refused)), int(refused.sum()), float(change))
        )
    return effects


def refusals(scores: Scores, seed: int = 0) -> list[Refusals]:
    """Put non-sentences to the model in the scored scenes, but for any that is by chance a known one."""
    model, random = scores.model, np.random.default_rng(seed)
    picks = [scores.episodes[index] for index in random.integers(len(scores.episodes), size=_TRIALS)]
    sentences = [one.episode.words for one in picks]
    kinds: dict[str, list[Words]] = {
        "empty": [() for _ in picks],
        "shuffled": [tuple(random.permutation(words).tolist()) for words in sentences],
        "cut short": [words[: random.integers(1, max(len(words), 2))] for words in sentences],
        "known words at random": [
            tuple(random.choice(model.vocabulary, len(words)).tolist()) for words in sentences
        ],
        "with a made-up word": [(*words[:-1], "zorblat") for words in sentences],
    }
    results = []
    for kind, candidates in kinds.items():
        cases = [
            (w, one.scene)
            for w, one in zip(candidates, picks, strict=True)
            if w not in model.repertoire.sentences
        ]
        heard = [words if set(words) <= set(model.vocabulary) else () for words, _ in cases]
        tried = attempts(model, heard, np.array([scene for _, scene in cases]))
        reasons = [refusal_of(model, words, one) for (words, _), one in zip(cases, tried, strict=True)]
        results.append(Refusals(kind, len(cases), Counter(filter(None, reasons))))
    return results
