"""The MTRNN in plain PyTorch, written from the paper's equations, as a reference for gradients and speed."""

import torch

from linkbot.motion.unroll import LEAST_VARIANCE


def torch_gradient(network, window, jitter, potentials, planned, closed_loop, dtype=torch.float32):
    """The gradient by the weights over one window, and the outputs."""
    wiring, lag = network.wiring, network.delay - 1
    inputs, spread, jitter, state, rates, planned = (
        torch.tensor(array, dtype=dtype)
        for array in (window.inputs, window.spread, jitter, potentials, network.rates, planned)
    )
    weights = torch.tensor(network.weights, dtype=dtype, requires_grad=True)
    recurrent, readout, variance = (weights[:, : wiring.units], *(weights[b] for b in wiring.blocks[2:]))
    outputs, fast, one = list(planned), [], torch.ones(len(state), 1, dtype=dtype)
    for step, (given, noise) in enumerate(zip(inputs, jitter, strict=False)):
        context = torch.tanh(state)
        fast.append(context[:, : wiring.fast])
        outputs.append(torch.tanh(torch.addmm(readout[0], fast[-1], readout[1:])))
        joints = outputs[step] if closed_loop else given[:, : wiring.joints]
        signals = torch.cat([joints, given[:, wiring.joints :], one, context], dim=1)
        state = torch.lerp(state, signals @ recurrent, rates) + noise
    outputs, fast = torch.stack(outputs[lag:]), torch.stack(fast)
    squares = (outputs - inputs[lag:, :, : wiring.outputs]) ** 2
    expected = squares + torch.nn.functional.pad(spread[lag:], (0, wiring.outputs - wiring.joints))
    if closed_loop:
        fast, expected = fast.detach(), expected.detach()
    variances = torch.exp(variance[0] + fast @ variance[1:]) + LEAST_VARIANCE
    loss = torch.log(variances) + expected / variances + (squares if closed_loop else 0)
    (0.5 * loss.sum(dim=2).mean()).backward()
    return weights.grad.numpy(), outputs.detach().numpy()
