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
LEAST_FREE = 0.1
"""The factor against an action that another motor claims. Two that swap must get past it."""
Guess = tuple[Tensor, Tensor]


def surprise(obeyed: Guess, commands: Tensor) -> Tensor:
    """Negative log-likelihoods (B, A, K) that each motor obeyed each of K `commands`."""
    mean, log_spread = (part[..., None] for part in obeyed)
    misses = (commands - mean) / log_spread.exp()
    return (TAILS + 1) / 2 * (1 + misses.square() / TAILS).log() + log_spread


class WiringBelief(nn.Module):
    """A belief is (B, A, 2 A): for each motor, the chance of each action, then of its reverse."""

    prior: Tensor

    def __init__(self, config: WiringEstimate, state_size: int, motors: int) -> None:
        super().__init__()
        self._changes, self.size = config.changes, 2 * motors * motors
        self.inverse_dynamics = mlp(2 * state_size, config.width, config.width, 2 * motors)
        prior = PLAIN_SHARE * torch.eye(motors, 2 * motors) + (1 - PLAIN_SHARE) / (2 * motors)
        self.register_buffer("prior", prior, persistent=False)

    def obeyed(self, motion: Tensor) -> Guess:
        """The mean and log spread (B, A) of the command that each motor seems to have obeyed.

        `motion` (B, 2 S) is a state and its change.
        """
        mean, log_spread = self.inverse_dynamics(motion).chunk(2, dim=1)
        return mean, log_spread.clamp(*LOG_SPREAD_RANGE)

    def update(self, belief: Tensor, obeyed: Guess, sent: Tensor, begun: Tensor) -> Tensor:
        """Bayes' rule, after the actions `sent` (B, A). Where `begun` (B, 1) is 0, the prior."""
        kept = (1 - self._changes) * begun[..., None]
        expected = kept * belief.unflatten(1, self.prior.shape) + (1 - kept) * self.prior
        # No action reaches two motors. Or else a limp one, which shows nothing, would take any.
        direct, reverse = expected.chunk(2, dim=2)
        claims = torch.cat((direct + reverse,) * 2, dim=2)
        is_free = (1 - claims.sum(dim=1, keepdim=True) + claims).clamp(min=LEAST_FREE)
        evidence = is_free.log() - surprise(obeyed, torch.cat((sent, -sent), dim=1)[:, None])
        return (expected.log() + begun[..., None] * evidence).softmax(dim=2).flatten(1)

    def undo(self, belief: Tensor, commands: Tensor) -> Tensor:
        """The actions (B, A) that should give the motors these commands."""
        chances = belief.unflatten(1, self.prior.shape) ** SHARPNESS
        direct, reverse = (chances / chances.sum(dim=2, keepdim=True)).chunk(2, dim=2)
        return (commands[..., None] * (direct - reverse)).sum(dim=1).clamp(-1, 1)
