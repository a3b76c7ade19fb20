"""Trains the network with no labels: it must colour one frame by copying from another.

Each grey spot takes its colour from the spots of earlier or later frames whose features are like its own.
Other objects are among those on offer, so the colours come out right only if features tell objects apart.
"""

from collections.abc import Sequence

import numpy as np
import torch
from tqdm import trange

from linkbot.vision.objects.network import INPUTS, LAYERS, Weights, cells, inputs

_OBJECTS = 32  # in a batch
_SPOTS = 40  # of each frame
_TEMPERATURE = 0.07


def train_network(
    crops: np.ndarray,
    colours: np.ndarray,
    tracks: Sequence[np.ndarray],
    steps: int,
    seed: int,
    start: Weights | None = None,
) -> Weights:
    """`colours` has each cell's share of each palette colour, and each track lists its crops' numbers."""
    torch.manual_seed(seed)
    random, widths = np.random.default_rng(seed), [INPUTS, *(layer[0] for layer in LAYERS)]
    layers = [
        torch.nn.Conv2d(width, out, size, stride, dilation * (size // 2), dilation)
        for width, (out, size, stride, dilation) in zip(widths, LAYERS, strict=False)
    ]
    for layer in layers:
        torch.nn.init.kaiming_normal_(layer.weight)
    for layer, (kernel, bias) in zip(layers, start or (), strict=False):
        layer.load_state_dict({"weight": torch.tensor(kernel), "bias": torch.tensor(bias)})
    network = torch.nn.Sequential(*(part for layer in layers for part in (layer, torch.nn.ReLU())))[:-1]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 1e-3 if start else 5e-3, steps + 1, pct_start=0.1
    )
    progress = trange(steps, desc="Colourising", disable=None)
    for _ in progress:
        chosen = random.permutation(len(tracks))[:_OBJECTS]
        pairs = np.array([random.choice(tracks[track], 2, replace=False) for track in chosen])
        batch, paint = crops[pairs.T.ravel()], colours[pairs.T.ravel()]
        inside = cells(batch[..., 3]).reshape(len(batch), -1) > 0
        spots = np.argsort(random.random(inside.shape) - inside)[:, :_SPOTS]
        at = (np.arange(len(batch))[:, None], spots)
        found = network(torch.from_numpy(inputs(batch)).permute(0, 3, 1, 2)).flatten(2).transpose(1, 2)[at]
        first, second = torch.nn.functional.normalize(found, dim=-1).flatten(0, 1).chunk(2)
        truth = torch.from_numpy(paint.reshape(*inside.shape, -1)[at]).float().flatten(0, 1).chunk(2)
        likeness = torch.exp(first @ second.T / _TEMPERATURE)
        copied = torch.cat([likeness @ truth[1], likeness.T @ truth[0]])
        loss = -(torch.cat(truth) * torch.log(copied / copied.sum(1, keepdim=True) + 1e-5)).sum(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
    return [
        (state["weight"].numpy(), state["bias"].numpy()) for state in (layer.state_dict() for layer in layers)
    ]
