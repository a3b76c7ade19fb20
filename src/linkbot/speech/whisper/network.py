"""Whisper's encoder and decoder.

Whisper was trained on 30 s windows padded with silence. It loses accuracy without the padding and
takes ten times as long with it, so a few frames stand in for all of it: attention counts each of
them as often as the frames that it replaces.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkbot.speech.audio import Samples
from linkbot.speech.whisper.features import HOP, log_mel
from linkbot.speech.whisper.kernels import Floats, gelu, layer_norm, times_few

HEAD = 64  # units in an attention head, in every size of Whisper
FEW_ROWS = 24  # above this, widening the weights for BLAS is the quicker way
WIDEST = 1 << 22  # weights; the vocabulary's would take 100 MB
TAIL_FRAMES = 10  # silence after the recording that is computed in full
STAND_INS = 32

Memory = list[tuple[Floats, Floats]]
"""Each decoder layer's keys and values."""


@dataclass(frozen=True)
class Sound:
    """A recording as the decoder attends to it."""

    memory: Memory
    log_counts: Floats


class Network:
    def __init__(self, weights: Mapping[str, NDArray]) -> None:
        self._weights = weights
        self._encoder_layers, self._decoder_layers = (
            [
                name.removesuffix(".fc1.weight")
                for name in sorted(weights, key=_natural)
                if _is_layer(name, part)
            ]
            for part in ("encoder", "decoder")
        )

    def encode(self, samples: Samples) -> Sound:
        places = self._weights["encoder.embed_positions.weight"]
        frames = len(samples) // (2 * HOP) + TAIL_FRAMES
        bands = self._weights["encoder.conv1.weight"].shape[1] // 3
        x = self._convolve(log_mel(samples, 2 * frames + 4, bands), "encoder.conv1", 1)
        x = self._convolve(x, "encoder.conv2", 2)[:frames]
        edges = np.linspace(frames, len(places), STAND_INS + 1)
        stand_ins = ((edges[:-1] + edges[1:]) / 2).astype(int)
        x = np.concatenate([x + places[:frames], x[-1] + places[stand_ins]])
        log_counts = np.concatenate([np.zeros(frames), np.log(np.diff(edges))]).astype(np.float32)
        for layer in self._encoder_layers:
            normed = self._norm(x, f"{layer}.self_attn_layer_norm")
            keys, values = self._keys_and_values(normed, f"{layer}.self_attn")
            x += self._attend(normed, f"{layer}.self_attn", keys, values, log_counts)
            x += self._feed_forward(x, layer)
        x = self._norm(x, "encoder.layer_norm")
        memory = [self._keys_and_values(x, f"{layer}.encoder_attn") for layer in self._decoder_layers]
        return Sound(memory, log_counts)

    def _convolve(self, x: Floats, name: str, stride: int) -> Floats:
        padded = np.pad(x, ((1, 1), (0, 0)))
        taps = np.stack([padded[tap : tap + len(x) : stride] for tap in range(3)], axis=-1)
        return gelu(self._linear(taps.reshape(len(taps), -1), name))

    def decode(
        self, sound: Sound, past: Memory, tokens: list[int], places: list[int], mask: Floats
    ) -> tuple[Floats, Memory]:
        """Add tokens to a tree of them. `mask` is 0 where a new token descends from a token, old or new."""
        table = "decoder.embed_tokens"
        x = self._weights[f"{table}.weight"][tokens] * self._weights[f"{table}.scale"][tokens, None]
        x += self._weights["decoder.embed_positions.weight"][places]
        memory = []
        for index, layer in enumerate(self._decoder_layers):
            normed = self._norm(x, f"{layer}.self_attn_layer_norm")
            keys, values = self._keys_and_values(normed, f"{layer}.self_attn")
            if past:
                keys = np.concatenate([past[index][0], keys], axis=1)
                values = np.concatenate([past[index][1], values], axis=1)
            memory.append((keys, values))
            x += self._attend(normed, f"{layer}.self_attn", keys, values, mask)
            normed = self._norm(x, f"{layer}.encoder_attn_layer_norm")
            x += self._attend(normed, f"{layer}.encoder_attn", *sound.memory[index], sound.log_counts)
            x += self._feed_forward(x, layer)
        return self._norm(x, "decoder.layer_norm"), memory

    def decode_line(self, sound: Sound, past: Memory, tokens: list[int]) -> tuple[Floats, Memory]:
        """Add tokens that follow one another, and all that came before."""
        known = past[0][0].shape[1] if past else 0
        size = known + len(tokens)
        mask = np.triu(np.full((len(tokens), size), -1e9, np.float32), known + 1)
        return self.decode(sound, past, tokens, list(range(known, size)), mask)

    def logits(self, states: Floats) -> Floats:
        return self._linear(states, "decoder.embed_tokens")

    def _keys_and_values(self, x: Floats, name: str) -> tuple[Floats, Floats]:
        return _by_head(self._linear(x, f"{name}.k_proj")), _by_head(self._linear(x, f"{name}.v_proj"))

    def _attend(self, x: Floats, name: str, keys: Floats, values: Floats, bias: Floats) -> Floats:
        scores = _by_head(self._linear(x, f"{name}.q_proj") * HEAD**-0.5) @ keys.swapaxes(1, 2)
        scores += bias
        scores -= scores.max(axis=-1, keepdims=True)
        # The floor keeps denormal numbers, which are slow, out of the product.
        np.exp(np.maximum(scores, -50, out=scores), out=scores)
        mixed: NDArray = scores @ values / scores.sum(axis=-1, keepdims=True)
        return self._linear(mixed.swapaxes(0, 1).reshape(len(x), -1), f"{name}.out_proj")

    def _feed_forward(self, x: Floats, layer: str) -> Floats:
        hidden = gelu(self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self._linear(hidden, f"{layer}.fc2")

    def _norm(self, x: Floats, name: str) -> Floats:
        return layer_norm(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _linear(self, x: Floats, name: str) -> Floats:
        weight = self._weights[f"{name}.weight"]
        if len(x) <= FEW_ROWS or weight.size > WIDEST:
            y = times_few(np.ascontiguousarray(x), weight)
        else:
            y = x @ weight.astype(np.float32).T
        y *= self._weights[f"{name}.scale"]
        if (bias := self._weights.get(f"{name}.bias")) is not None:
            y += bias
        return y


def _by_head(x: Floats) -> Floats:
    return x.reshape(len(x), -1, HEAD).swapaxes(0, 1)


def _is_layer(name: str, part: str) -> bool:
    return name.startswith(part) and name.endswith(".fc1.weight")


def _natural(name: str) -> tuple[int, str]:
    return len(name), name
