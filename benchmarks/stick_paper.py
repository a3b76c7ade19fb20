"""The four models of Torii et al. 2016 at the paper's sizes: 32, 150, 402 and 150 units, and the output.

The paper's sigmoids, dropout and Boltzmann pre-training give way to tanh and Adam.
"""

import time

import numpy as np
import torch

from linkbot.motion.stick.butterfly import WINDOW, stages, windows

MODELS = {
    "A: deep": (False, False),
    "B: deep + FFT": (False, True),
    "C: RNN": (True, False),
    "D: RNN + FFT": (True, True),
}
_RATES = (5e-3, 5e-3, 1e-3, 3e-3)
_BATCH = 8


class PaperNetwork(torch.nn.Module):
    def __init__(self, recurrent, butterfly):
        super().__init__()
        # The window, and the real and imaginary parts of five stages: 352 of the third layer's units.
        parts = [stage.reshape(WINDOW, -1) for stage in stages(np.eye(WINDOW, dtype=np.float32))]
        scaled = [side / 2 ** (n / 2) for n, part in enumerate(parts, 1) for side in (part.real, part.imag)]
        self.fixed = torch.tensor(
            np.hstack([np.eye(WINDOW), *scaled])[:, : 352 * butterfly], dtype=torch.float32
        )
        free, self.recurrent = 402 - self.fixed.shape[1], recurrent
        self.second, self.fourth = torch.nn.Linear(WINDOW, 150), torch.nn.Linear(402, 150)
        self.third = torch.nn.RNN(150, free, batch_first=True) if recurrent else torch.nn.Linear(150, free)
        self.output = torch.nn.Linear(150, 1)

    def forward(self, window):
        third = self.third(self.second(window).tanh())
        third = third[0] if self.recurrent else third.tanh()
        return self.output(self.fourth(torch.cat([third, window @ self.fixed], -1)).tanh())


def train_paper(name, clips, seconds, seed):
    """Trains for so many CPU seconds, and returns what the trained model makes of a batch of inputs."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    network = PaperNetwork(*MODELS[name])
    given, wanted = (np.array(side) for side in zip(*clips, strict=True))
    scale = wanted.std()
    given, wanted = _windows(given), torch.tensor(wanted / scale, dtype=torch.float32)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    rate, began = _RATES[list(MODELS).index(name)], time.process_time()
    while (spent := (time.process_time() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = rate * min(10 * spent, 1 - spent)
        batch = torch.randint(len(given), (_BATCH,))
        optimiser.zero_grad()
        (network(given[batch]) - wanted[batch]).square().mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
    return lambda inputs: scale * network(_windows(inputs)).detach().numpy()


def _windows(inputs):
    return torch.tensor(np.array([windows(one)[:, 0] for one in inputs]), dtype=torch.float32)
