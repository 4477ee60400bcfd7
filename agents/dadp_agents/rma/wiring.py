"""A belief about which action reaches each motor, and with which sign.

A teacher undoes the wiring that it is told. This estimates the wiring, to undo it in the same way.
It knows the form of the fault, so it covers wirings that training never had.
"""

import torch
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.rma.config import WiringEstimate

LOG_SPREAD_RANGE = -3, 1
TAILS = 4
"""The degrees of freedom of the Student's t that a misread command follows."""
PLAIN_SHARE = 0.5
"""Of the prior. The rest is spread evenly, and would alone give no action to learn from."""
SHARPNESS = 4
"""The power of the belief by which it acts: nearly on the likeliest wiring alone."""


class WiringBelief(nn.Module):
    """A belief is (B, A, 2 A): for each motor, the chance of each action, then of its reverse."""

    prior: Tensor

    def __init__(self, config: WiringEstimate, state_size: int, motors: int) -> None:
        super().__init__()
        self._changes, self.size = config.changes, 2 * motors * motors
        self.inverse_dynamics = mlp(2 * state_size, config.width, config.width, 2 * motors)
        prior = PLAIN_SHARE * torch.eye(motors, 2 * motors) + (1 - PLAIN_SHARE) / (2 * motors)
        self.register_buffer("prior", prior, persistent=False)

    def surprise(self, transitions: Tensor, commands: Tensor) -> Tensor:
        """Negative log-likelihoods (B, A, K) that each motor obeyed each of `commands`.

        `transitions` (B, 2 S) are states and their changes. `commands` broadcast to (B, A, K).
        """
        mean, log_spread = self.inverse_dynamics(transitions)[..., None].chunk(2, dim=1)
        log_spread = log_spread.clamp(*LOG_SPREAD_RANGE)
        misses = (commands - mean) / log_spread.exp()
        return (TAILS + 1) / 2 * (1 + misses.square() / TAILS).log() + log_spread

    def update(self, belief: Tensor, transitions: Tensor, sent: Tensor, begun: Tensor) -> Tensor:
        """Bayes' rule, after the actions `sent` (B, A). Where `begun` (B, 1) is 0, the prior."""
        kept = (1 - self._changes) * begun[..., None]
        expected = kept * belief.unflatten(1, self.prior.shape) + (1 - kept) * self.prior
        surprise = self.surprise(transitions, torch.cat((sent, -sent), dim=1)[:, None])
        return (expected.log() - begun[..., None] * surprise).softmax(dim=2).flatten(1)

    def undo(self, belief: Tensor, commands: Tensor) -> Tensor:
        """The actions (B, A) that should give the motors these commands."""
        chances = belief.unflatten(1, self.prior.shape) ** SHARPNESS
        direct, reverse = (chances / chances.sum(dim=2, keepdim=True)).chunk(2, dim=2)
        return (commands[..., None] * (direct - reverse)).sum(dim=1).clamp(-1, 1)
