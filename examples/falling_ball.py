"""Appendix A of the paper: lagging the context leaves only gravity in the representation.

An encoder sees three heights of a thrown ball. A head must predict how far a ball moves next from
its height and the encoder's z. If the context is the same ball's latest, z carries the speed. If
it is from another throw under the same gravity, the speed is of no use.
"""

import numpy as np
import torch
from sklearn.linear_model import LinearRegression
from torch import Tensor, nn

STEP = 0.25  # s
UPDATES, BATCH = 2000, 512


def throw(gravity: Tensor) -> Tensor:
    """Five heights (B, 5) from a random moment of a throw."""
    times = torch.rand_like(gravity) + STEP * torch.arange(5)
    height, speed = 10 * torch.rand_like(gravity), 10 * torch.rand_like(gravity)
    return height + speed * times - gravity * times**2 / 2


def network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 64), nn.SiLU(), nn.Linear(64, outputs))


def features(heights: Tensor) -> Tensor:
    """The first three heights, as a height and two differences of about the same size."""
    first = heights[:, :3]
    return torch.cat((first[:, 2:] / 5, first.diff()[:, 1:], 4 * first.diff(n=2)), dim=1)


def unexplained_by_gravity(lagged: bool) -> float:
    """The share of z's variance that a cubic in gravity leaves: 0 for a static representation."""
    torch.manual_seed(0)
    encoder, head = network(3, 1), network(2, 1)
    optimiser = torch.optim.Adam([*encoder.parameters(), *head.parameters()])
    for update in range(UPDATES):
        gravity = 2 + 16 * torch.rand(BATCH, 1)
        heights = throw(gravity)
        z = encoder(features(throw(gravity) if lagged else heights))
        move = head(torch.cat((heights[:, 3:4] / 5, z), dim=1))
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - update / UPDATES)
        optimiser.zero_grad()
        (move - heights.diff()[:, 3:]).square().mean().backward()
        optimiser.step()
    gravity = 2 + 16 * torch.rand(4000, 1)
    codes = encoder(features(throw(gravity))).detach().numpy()
    powers = np.vander(gravity[:, 0].numpy().astype(float), 4)
    return 1 - LinearRegression().fit(powers, codes).score(powers, codes)


if __name__ == "__main__":
    for label, lagged in (("1", False), ("infinity", True)):
        print(f"lag {label}: {unexplained_by_gravity(lagged):.1%} of z varies under one gravity")
