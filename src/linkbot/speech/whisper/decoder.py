"""Running Whisper's decoder over many transcripts of one recording at once."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from tokenizers import CompiledTokenizer

from linkbot.speech.whisper.kernels import Floats
from linkbot.speech.whisper.network import Memory, Network, Sound
from linkbot.values.words import Words


@dataclass
class Path:
    tokens: tuple[int, ...] = ()
    words: Words = ()
    score: float = 0.0  # log-probability, summed over capitals and punctuation
    cost: float = 0.0  # of its untaught word pairs
    taught: bool = True
    spelling: dict | None = None  # where the last word has got to in the tree of taught spellings
    slots: list[int] = field(default_factory=list)  # its tokens' places in the decoder's memory
    ended: bool = False
    promise: float = 0.0  # its score, and how like the taught sentences it is

    @property
    def rank(self) -> float:
        return self.score - self.cost


class Tokens:
    """The tokenizer, and the tokens that have a special use."""

    def __init__(self, tokenizer: CompiledTokenizer) -> None:
        self._tokenizer = tokenizer

        def find(name: str) -> int:
            return int(tokenizer.token_to_id(name) or 0)

        self.end = find("<|endoftext|>")
        self.previous = find("<|startofprev|>")
        self.no_speech = self.previous + 1  # its name differs between models
        multilingual = self.end != 50256
        task = ["<|en|>", "<|transcribe|>"] if multilingual else []
        self.start = [find(name) for name in ["<|startoftranscript|>", *task, "<|notimestamps|>"]]
        self.negations = [
            self.encode(word)[0] for word in (" Don", " don", " Not", " not", " Never", " never")
        ]
        self.marks = [self.encode(mark)[0] for mark in (".", ",", "!", "?", "...")]
        # Whisper describes noises in brackets: "(bell rings)" holds no spoken word.
        asides = [space + sign for sign in ("(", "[", "*", "((", "[[", "**", "\u266a") for space in ("", " ")]
        self.asides = [self.encode(sign)[0] for sign in asides]

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def decode(self, tokens: tuple[int, ...]) -> str:
        return self._tokenizer.decode(tokens)


class Decoder:
    """Runs the network over a growing tree of paths that share their beginnings."""

    def __init__(self, network: Network, tokens: Tokens, sound: Sound, prompt: Memory) -> None:
        self._network, self._tokens, self._sound = network, tokens, sound
        known = prompt[0][0].shape[1] if prompt else 0
        states, self._memory = network.decode_line(sound, prompt, tokens.start)
        self._shared = self._size = known + len(tokens.start)
        rows = _log_softmax(network.logits(states[[0, -1]]))
        self.noise = float(np.exp([rows[0, tokens.no_speech], *rows[1, tokens.asides]]).sum())
        """From 0 to 2: the probability that nothing is said, plus that of a noise in brackets."""
        self.first = self._spoken(rows[1:])

    def step(self, paths: list[Path]) -> Floats:
        """Take in each path's newest token, and give the log-probabilities of its next."""
        mask = np.full((len(paths), self._size + len(paths)), -1e9, np.float32)
        mask[:, : self._shared] = 0
        for row, path in enumerate(paths):
            path.slots = [*path.slots, self._size + row]
            mask[row, path.slots] = 0
        self._size += len(paths)
        places = [self._shared + len(path.tokens) - 1 for path in paths]
        newest = [path.tokens[-1] for path in paths]
        states, self._memory = self._network.decode(self._sound, self._memory, newest, places, mask)
        return self._log_probabilities(states)

    def score(self, path: Path, row: Floats, tokens: list[int], floor: float) -> float:
        """The log-probability that `tokens` follow the path, whose next is in `row`; -inf below `floor`."""
        branch, total = Path(path.tokens, slots=path.slots), float(row[tokens[0]])
        for token, following in pairwise(tokens):
            if total < floor:
                return -np.inf
            branch.tokens += (token,)
            total += float(self.step([branch])[0, following])
        return total

    def follow(self, path: Path) -> Floats:
        """Take in a whole path at once. Gives the log-probabilities before each token and after the last."""
        count = len(path.tokens)
        mask = np.triu(np.full((count, self._size + count), -1e9, np.float32), self._size + 1)
        mask[:, self._shared : self._size] = -1e9
        path.slots = list(range(self._size, self._size + count))
        self._size += count
        places = list(range(self._shared, self._shared + count))
        states, self._memory = self._network.decode(
            self._sound, self._memory, list(path.tokens), places, mask
        )
        return np.concatenate([self.first, self._log_probabilities(states)])

    def _log_probabilities(self, states: Floats) -> Floats:
        return self._spoken(_log_softmax(self._network.logits(states)))

    def _spoken(self, rows: Floats) -> Floats:
        rows[:, self._tokens.asides] = -np.inf
        return rows[:, : self._tokens.end + 1]


def _log_softmax(logits: Floats) -> Floats:
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(np.maximum(logits, -50)).sum(axis=1, keepdims=True))
    return logits
