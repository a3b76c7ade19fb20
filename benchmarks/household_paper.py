"""The paper's method: an SVM for the action, and a CRF for the slots.

The paper has one action a command and lists no features. So that it can read several, the SVM judges each
word, and the CRF runs once for each action. Both get the verbs and the cues that linkbot's grammar has.
"""

import tempfile
from collections.abc import Sequence

import numpy as np
import pycrfsuite
from sklearn.feature_extraction import FeatureHasher
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from linkbot.grammar.frames.cues import Cues
from linkbot.grammar.frames.spans import Frame, Parse, Span, align, tokenise
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

NO_ACTION = ""


class PaperMethod:
    def __init__(self, examples: Sequence[Example], svm_cost: float = 0.5, crf_penalty: float = 0.02) -> None:
        parses = list(filter(None, align(examples)))
        self._cues = Cues.of(parses)
        actions = [{frame.verb: frame.name for frame in parse.frames} for parse in parses]
        self._svm = make_pipeline(FeatureHasher(1 << 16), LinearSVC(C=svm_cost, random_state=0)).fit(
            [row for parse in parses for row in self._for_svm(parse.tokens)],
            [
                said.get(at, NO_ACTION)
                for p, said in zip(parses, actions, strict=True)
                for at in range(len(p.tokens))
            ],
        )
        trainer = pycrfsuite.Trainer(verbose=False, params={"c2": crf_penalty, "max_iterations": 50})
        for parse, said in zip(parses, actions, strict=True):
            for frame in parse.frames:
                trainer.append(self._for_crf(parse.tokens, frame.verb, said), _tags(frame, len(parse.tokens)))
        self._crf = pycrfsuite.Tagger()
        with tempfile.NamedTemporaryFile() as file:
            trainer.train(file.name)
            self._crf.open(file.name)

    def parse(self, words: Words) -> Meaning:
        tokens = tokenise(words)
        scores, names = self._svm.decision_function(self._for_svm(tokens)), self._svm.classes_
        odds = scores[:, 1:].max(1) - scores[:, 0]
        verbs = np.flatnonzero(odds > 0).tolist() or [int(odds.argmax())]
        actions = {verb: str(names[1 + scores[verb, 1:].argmax()]) for verb in verbs}
        frames = [
            Frame(name, verb, _spans(self._crf.tag(self._for_crf(tokens, verb, actions))))
            for verb, name in actions.items()
        ]
        return Parse(tokens, tuple([frame for frame in frames if frame.spans] or frames)).meaning

    def _for_svm(self, tokens: Words) -> list[dict[str, int]]:
        return [dict.fromkeys(row, 1) for row in self._cues.of_verbs(tokens)]

    def _for_crf(self, tokens: Words, verb: int, actions: dict[int, str]) -> list[list[str]]:
        rows = zip(*self._cues.of_roles(tokens, verb, list(actions)), strict=True)
        return [[*shared, *(f"{actions[verb]} {cue}" for cue in own)] for shared, own in rows]


def _tags(frame: Frame, length: int) -> list[str]:
    tags = ["O"] * length
    for span in frame.spans:
        tags[span.start : span.end] = [f"B{span.role}", *[f"I{span.role}"] * (span.end - span.start - 1)]
    return tags


def _spans(tags: list[str]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        if tag != "O":
            goes_on = tag[0] == "I" and spans and (spans[-1].role, spans[-1].end) == (tag[1:], at)
            spans.append(Span(tag[1:], spans.pop().start if goes_on else at, at + 1))
    return tuple(spans)
