"""Three linear readouts and a CRF: which words are verbs, then each verb's frame and arguments together."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from linkbot.grammar.frames.chain import INSIDE, NEVER, OUTSIDE, States, best_path, marginals
from linkbot.grammar.frames.cues import Cues, Rows
from linkbot.grammar.frames.encoder import SIZE
from linkbot.grammar.frames.spans import Frame, Parse
from linkbot.values.words import Words

VECTOR_GAIN = 3.0  # of a word's vector, beside a cue's 1
MOST_CUES = {"verbs": 33, "shared": 32, "own": 5}  # of a word, for each readout

_REPEATED_ROLE = 5.0  # nats; a chain cannot see for itself that it has used a role before
_RETRIES = 2
_CERTAIN_VERB = 3.0  # log-odds
_GRAIN = 1 / 32

Places = int | np.ndarray


@dataclass
class Network:
    cues: Cues
    states: States
    names: dict[str, dict[str, int]]  # for each readout, each cue's row of weights; row 0 stays empty
    weights: dict[str, np.ndarray]

    def rows(self, readout: str, rows: Rows) -> np.ndarray:
        known, numbers = self.names[readout], np.zeros((len(rows), MOST_CUES[readout]), np.int32)
        for row, cues in zip(numbers, rows, strict=True):
            row[: len(cues)] = [known.get(cue, 0) for cue in cues[: len(row)]]
        return numbers

    def add_cues(self, readout: str, cues: Iterable[str]) -> None:
        known, weights = self.names[readout], self.weights[readout]
        for cue in cues:
            known.setdefault(cue, len(known) + 1)
        self.weights[readout] = np.pad(weights, ((0, len(known) + 1 - len(weights)), (0, 0)))

    def inputs(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self.weights["centre"]) * np.float32(VECTOR_GAIN)

    def verb_scores(self, rows: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        """For each word: a column for each frame, and a last for being no verb."""
        return self.weights["verbs"][rows].sum(1) + inputs @ self.weights["verb_vectors"]

    def role_scores(self, shared: np.ndarray, own: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        """For each word, a column for each state."""
        common = self.weights["shared"][shared].sum(1) + inputs @ self.weights["role_vectors"]
        return common @ self.states.sharing + self.weights["own"][own].sum(1)

    def anchor(self, scores: np.ndarray, starts: Places, verbs: Places, frames: np.ndarray) -> None:
        """No chain starts inside an argument, and at its verb it takes the verb's scores for the frames."""
        scores[verbs] = np.where(self.states.tags == OUTSIDE, frames[..., self.states.frame_of], NEVER)
        scores[starts] += NEVER * (self.states.tags == INSIDE)

    def steps(self) -> np.ndarray:
        sharing = self.states.sharing
        steps = self.weights["own_steps"] + sharing.T @ self.weights["shared_steps"] @ sharing
        return np.where(self.states.allowed, steps, NEVER)

    def parse(self, tokens: Words, vectors: np.ndarray, most_frames: int) -> tuple[Parse, float]:
        """The likeliest frames, and their probability."""
        inputs, steps = self.inputs(vectors), self.steps()
        frame_scores = self.verb_scores(self.rows("verbs", self.cues.of_verbs(tokens)), inputs)
        odds = np.logaddexp.reduce(frame_scores[:, :-1], 1) - frame_scores[:, -1]
        verbs = sorted(np.argsort(-odds)[: np.clip((odds > 0).sum(), 1, most_frames)].tolist())

        def reading(verbs: list[int]) -> tuple[float, list[Frame]]:
            belief = -np.logaddexp(0, np.where(np.isin(range(len(tokens)), verbs), -odds, odds)).sum()
            frames = []
            for verb in verbs:
                shared, own = self.cues.of_roles(tokens, verb, verbs)
                scores = self.role_scores(self.rows("shared", shared), self.rows("own", own), inputs)
                self.anchor(scores, 0, verb, frame_scores[verb])
                score, frame = self._decode(scores, steps, verb, _RETRIES)
                belief += score - marginals(scores, np.array([len(tokens)]), steps)[2][0]
                frames.append(frame)
            return belief, frames

        best = reading(verbs)
        # A doubtful verb, or one without arguments, may be a noun: "the head of the table", "the switch".
        bare = [frame.verb for frame in best[1] if not frame.spans]
        if 0 < len(bare) < len(verbs):
            verbs = [verb for verb in verbs if verb not in bare]
            best = reading(verbs)
        weakest = min(verbs, key=odds.__getitem__)
        if len(verbs) > 1 and odds[weakest] < _CERTAIN_VERB:
            best = max(best, reading([verb for verb in verbs if verb != weakest]), key=lambda each: each[0])
        return Parse(tokens, tuple(best[1])), float(np.exp(best[0]))

    def _decode(self, scores: np.ndarray, steps: np.ndarray, verb: int, retries: int) -> tuple[float, Frame]:
        path, score = best_path(scores, steps)
        frame = self.states.frame(path, verb)
        uses = Counter(span.role for span in frame.spans)
        options = [(score - _REPEATED_ROLE * (len(frame.spans) - len(uses)), frame)]
        for span in [span for span in frame.spans if retries and uses[span.role] > 1][:2]:
            barred = scores.copy()
            barred[span.start, path[span.start]] = NEVER
            options.append(self._decode(barred, steps, verb, retries - 1))
        return max(options, key=lambda option: option[0])


def shrunk(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """As they are stored: a byte for each weight of a cue, and two for the others."""
    return {
        name: np.clip(np.round(each / _GRAIN), -127, 127).astype(np.int8)
        if name in MOST_CUES
        else each.astype(np.float16)
        for name, each in weights.items()
    }


def restored(stored: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name: each.astype(np.float32) * (_GRAIN if name in MOST_CUES else 1) for name, each in stored.items()
    }


def shapes(states: States, names: dict[str, dict[str, int]]) -> dict[str, tuple[int, ...]]:
    frames, (shared, own) = len(states.frames) + 1, states.sharing.shape
    columns = {"verbs": frames, "shared": shared, "own": own}
    return {name: (len(names[name]) + 1, count) for name, count in columns.items()} | {
        "verb_vectors": (SIZE, frames),
        "role_vectors": (SIZE, shared),
        "shared_steps": (shared, shared),
        "own_steps": (own, own),
        "centre": (SIZE,),
    }
