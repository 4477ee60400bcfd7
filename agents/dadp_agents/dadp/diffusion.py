"""The representation-biased diffusion of Section 4.2, in Algorithm 1's alpha and sigma.

A flattened window is a prefix that inpainting holds at its clean values (the history and the
present observation), then the entries that are generated. Here `x` is those entries alone, and
`bias` is lambda * z on each of them.
"""

import math
from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor

from dadp_agents.dadp.config import Output

COSINE_OFFSET = 0.008
LAST_ANGLE = 0.9946
"""Where the cosine schedule stops, so that alpha(1) is 0.0084, not the 0 that Eq. 14 divides by."""
EARLIEST_TIME = 1e-3
"""In training."""


def schedule(t: Tensor) -> tuple[Tensor, Tensor]:
    """alpha and sigma of the cosine schedule at times in [0, 1]. Their squares sum to 1."""

    def cosine(time: Tensor) -> Tensor:
        return torch.cos(math.pi / 2 * (LAST_ANGLE * time + COSINE_OFFSET) / (1 + COSINE_OFFSET))

    alpha = (cosine(t) / cosine(torch.zeros_like(t))).clamp(max=1)
    return alpha, (1 - alpha.square()).sqrt()


def diffuse(clean: Tensor, bias: Tensor, t: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 9's noisy sample and Eq. 13's composite target. Shapes: t (B, 1), others (B, U)."""
    alpha, sigma = schedule(t)
    composite = (1 - alpha) * bias + sigma * noise
    return alpha * clean + composite, composite


def sample(
    predict: Callable[[Tensor, Tensor], Tensor],
    bias: Tensor,
    noise: Tensor,
    steps: int,
    output: Output,
    clamp: float = 0,
) -> Tensor:
    """Eq. 14 from the biased prior down to t = 0. `predict(x, t)` is the network; t is (1, 1).

    Unless `clamp` is 0, every estimate of x0 is held within it.
    """
    times = torch.linspace(1, 0, steps + 1, device=bias.device)
    levels = zip(times.view(-1, 1, 1), *(part.tolist() for part in schedule(times)), strict=True)
    x = bias + noise
    for (t, alpha, sigma), (_, next_alpha, next_sigma) in pairwise(levels):
        guess = predict(x, t)
        # x = alpha * clean + composite (Eq. 13), so either of the two gives the other.
        if output == "clean":
            clean, composite = guess, x - alpha * guess
        else:
            composite = guess if output == "composite" else (1 - alpha) * bias + sigma * guess
            clean = (x - composite) / alpha
        if clamp:
            clean = clean.clamp(-clamp, clamp)
            composite = x - alpha * clean
        x = next_alpha * clean + next_sigma / sigma * composite
    return x
