"""The first layers of a small pretrained BERT, in NumPy. Through it, new words resemble taught ones."""

from collections.abc import Mapping, Sequence

import numpy as np
from tokenizers import CompiledTokenizer

from linkbot.values.words import Words

LAYERS = 2  # later ones, which were trained to sum up whole sentences, tell roles less well
SIZE = 2 * 384  # a word by itself, then in its sentence

_HEADS = 12
_MOST_PIECES = 512


class Encoder:
    def __init__(self, weights: Mapping[str, np.ndarray], tokenizer: CompiledTokenizer) -> None:
        self._weights, self._tokenizer = weights, tokenizer
        self._start, self._end = tokenizer.encode("", padding=None).ids

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        """For each sentence, a row for each word. Each half of a row has the length 1."""
        pieces = [self._pieces(words) for words in sentences]
        cuts = np.cumsum([len(each) for each in pieces])[:-1]
        table = "embeddings.{}_embeddings.weight".format
        alone = self._weights[table("word")][[n for each in pieces for n in each[:, 0]]].astype(np.float32)
        x = alone + self._weights[table("position")][[at for each in pieces for at in range(len(each))]]
        x = self._norm(x + self._weights[table("token_type")][0], "embeddings.LayerNorm")
        for number in range(LAYERS):
            x = self._layer(x, f"encoder.layer.{number}", cuts)
        vectors = []
        for words, each, rows in zip(sentences, pieces, np.split(np.hstack([alone, x]), cuts), strict=True):
            owns = np.arange(len(words))[:, None] == each[:, 1]
            halves = (owns @ rows).reshape(len(words), 2, -1)
            halves /= np.linalg.norm(halves, axis=2, keepdims=True) + 1e-6
            vectors.append(halves.reshape(len(words), -1))
        return vectors

    def _pieces(self, words: Words) -> np.ndarray:
        """A row for each token: its id, and its word's place in the sentence."""
        spelled = self._tokenizer.encode_batch(words, add_special_tokens=False, padding=None)
        inner = [(token, place) for place, word in enumerate(spelled) for token in word.ids]
        return np.array([(self._start, -1), *inner[: _MOST_PIECES - 2], (self._end, -1)])

    def _layer(self, x: np.ndarray, name: str, cuts: np.ndarray) -> np.ndarray:
        parts = np.stack([self._linear(x, f"{name}.attention.self.{p}") for p in ("query", "key", "value")])
        mixed = np.concatenate([_attend(sentence) for sentence in np.split(parts, cuts, axis=1)])
        x = x + self._linear(mixed, f"{name}.attention.output.dense")
        x = self._norm(x, f"{name}.attention.output.LayerNorm")
        hidden = self._linear(x, f"{name}.intermediate.dense")
        hidden *= 0.5 + 0.5 * np.tanh(hidden * (0.79788456 + 0.03567741 * hidden * hidden))
        return self._norm(x + self._linear(hidden, f"{name}.output.dense"), f"{name}.output.LayerNorm")

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return (self._weights[f"{name}.weight"] @ x.T).T + self._weights[f"{name}.bias"]

    def _norm(self, x: np.ndarray, name: str) -> np.ndarray:
        x = x - x.mean(1, keepdims=True)
        x /= np.sqrt((x * x).mean(1, keepdims=True) + 1e-12)
        return x * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _attend(parts: np.ndarray) -> np.ndarray:
    query, key, value = parts.reshape(3, parts.shape[1], _HEADS, -1).swapaxes(1, 2)
    scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
    scores = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), -50))
    return (scores @ value / scores.sum(-1, keepdims=True)).swapaxes(0, 1).reshape(parts.shape[1:])
