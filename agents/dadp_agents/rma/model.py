"""A policy of the observation and of an estimate of the body, which every transition adds to."""

import torch
from torch import Tensor

from dadp_agents.common.layers import mlp
from dadp_agents.rma.config import Config
from dadp_bench import TaskInfo
from dadp_bench.kit import Model, Scaling

LOG_SPREAD_RANGE = -3, 3


class Rma(Model):
    body_scaling: Tensor
    """If it is told the body: (2, P), the mean of the features and the gain on them."""

    def __init__(self, config: Config, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(task.action_space.shape[0], scaling)
        self.config, (state, action) = config, self.sizes
        size = len(task.parameters) if config.estimate or config.told else 0
        self.actor = mlp(state + size, config.width, config.width, action)
        if config.told:
            self.register_buffer("body_scaling", torch.zeros(2, size))
        self.estimator = None
        if config.estimate:
            width = config.estimate.width
            self.estimator = mlp(2 * state + action, width, width, 2 * size)
            # Whether there is a last row; that row; the guesses' weighted sum, and their weights.
            self._parts = 1, state + action, 2 * size
            self.state_size = sum(self._parts)

    def guess(self, rows: Tensor, reached: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and log spread (B, P) of the standardised body, from one transition."""
        assert self.estimator is not None
        change = (reached - rows[:, : self.sizes[0]]) / self.change_scale
        mean, log_spread = self.estimator(torch.cat((rows, change), dim=1)).chunk(2, dim=1)
        return mean, log_spread.clamp(*LOG_SPREAD_RANGE)

    def guess_loss(self, rows: Tensor, reached: Tensor, bodies: Tensor) -> Tensor:
        mean, log_spread = self.guess(rows, reached)
        return (0.5 * ((bodies - mean) / log_spread.exp()).square() + log_spread).mean()

    def perceive(self, states: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The actor's inputs, and the sums behind their estimate."""
        if not self.config.estimate:
            return states, memory
        begun, rows, sums = memory.split(self._parts, dim=1)
        mean, log_spread = self.guess(rows, states)
        precision = begun * (-2 * log_spread).exp()
        sums = self.config.estimate.fading * sums + torch.cat((precision * mean, precision), dim=1)
        total, weight = sums.chunk(2, dim=1)
        return torch.cat((states, total / (1 + weight)), dim=1), sums  # The prior weighs 1.

    def remember(self, states: Tensor, actions: Tensor, sums: Tensor) -> Tensor:
        if not self.config.estimate:
            return sums
        return torch.cat((torch.ones_like(states[:, :1]), states, actions, sums), dim=1)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.actor(inputs).tanh()

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs, sums = self.perceive(states, memory)
        action = self(inputs)
        return action, self.remember(states, action, sums)
