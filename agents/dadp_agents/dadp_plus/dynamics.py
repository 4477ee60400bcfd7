"""The model that says how well a body explains a transition."""

import torch
from torch import Tensor, nn

from dadp_agents.bc.model import Network
from dadp_agents.common.layers import mlp

FREEDOM = 3
"""Degrees, of the errors' Student distribution. Contacts give a few errors that are very large."""
LOG_SPREAD_RANGE = -6, 3


class Dynamics(nn.Module):
    """The distribution of the standardised change of state, given a state, an action and a body."""

    change_scale: Tensor

    def __init__(self, config: Network, row: int, parameters: int, change_scale: Tensor) -> None:
        super().__init__()
        width, size = config.width, len(change_scale)
        self.register_buffer("change_scale", change_scale.clone(), persistent=False)
        self.cause = nn.Linear(row, width)
        self.body = nn.Linear(parameters, width, bias=False)
        layers = mlp(*[width] * (config.depth + 1), size, activation=nn.SiLU)
        self.change = nn.Sequential(nn.SiLU(), layers)
        # Blind to the body, so that none wins by being vaguer or surer than the others.
        self.log_spread = mlp(row, (width + 1) // 2, size, activation=nn.SiLU)

    def forward(self, transitions: Tensor, bodies: Tensor) -> Tensor:
        """Negative log-likelihoods (B, K, S) of (B, 2, S + A), on bodies (B, K, P) or (K, P)."""
        before, size = transitions[:, :1], len(self.change_scale)
        change = (transitions[:, 1:, :size] - before[..., :size]) / self.change_scale
        log_spread = self.log_spread(before).clamp(*LOG_SPREAD_RANGE)
        error = (change - self.change(self.cause(before) + self.body(bodies))) / log_spread.exp()
        return (FREEDOM + 1) / 2 * torch.log1p(error.square() / FREEDOM) + log_spread
