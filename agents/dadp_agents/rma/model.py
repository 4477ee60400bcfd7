"""A policy of the observation and of an estimate of the body, which every transition adds to."""

import torch
from torch import Tensor

from dadp_agents.common.layers import mlp
from dadp_agents.rma.config import Config
from dadp_agents.rma.wiring import WiringBelief
from dadp_bench import TaskInfo
from dadp_bench.kit import Model, Scaling

MOST_LOG_SPREAD = 3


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
        self.estimator = self.wiring = None
        if config.estimate:
            width = config.estimate.width
            self.estimator = mlp(2 * state + action, width, width, 2 * size)
            if config.estimate.wiring:
                self.wiring = WiringBelief(config.estimate.wiring, state, action)
            # Whether there is a last row; that row; the guesses' weighted sum and their weights;
            # and any belief about the wiring.
            self._parts = 1, state + action, 2 * size + (self.wiring.size if self.wiring else 0)
            self.state_size = sum(self._parts)

    def change(self, rows: Tensor, reached: Tensor) -> Tensor:
        return (reached - rows[:, : self.sizes[0]]) / self.change_scale

    def guess(self, rows: Tensor, reached: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and log spread (B, P) of the standardised body, from one transition."""
        assert self.estimator is not None and self.config.estimate is not None
        transitions = torch.cat((rows, self.change(rows, reached)), dim=1)
        mean, log_spread = self.estimator(transitions).chunk(2, dim=1)
        return mean, log_spread.clamp(self.config.estimate.least_log_spread, MOST_LOG_SPREAD)

    def guess_loss(self, rows: Tensor, reached: Tensor, bodies: Tensor, obeyed: Tensor) -> Tensor:
        """`obeyed` (B, A) are the commands that reached the motors."""
        mean, log_spread = self.guess(rows, reached)
        loss = (0.5 * ((bodies - mean) / log_spread.exp()).square() + log_spread).mean()
        if self.wiring:
            loss += self.wiring.surprise(self._motion(rows, reached), obeyed[..., None]).mean()
        return loss

    def _motion(self, rows: Tensor, reached: Tensor) -> Tensor:
        return torch.cat((rows[:, : self.sizes[0]], self.change(rows, reached)), dim=1)

    def perceive(self, states: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The actor's inputs, and the evidence behind their estimate."""
        if not self.config.estimate:
            return states, memory
        begun, rows, evidence = memory.split(self._parts, dim=1)
        mean, log_spread = self.guess(rows, states)
        precision = begun * (-2 * log_spread).exp()
        news = torch.cat((precision * mean, precision), dim=1)
        sums = self.config.estimate.fading * evidence[:, : news.shape[1]] + news
        total, weight = sums.chunk(2, dim=1)
        inputs = torch.cat((states, total / (1 + weight)), dim=1)  # The prior weighs 1.
        if not self.wiring:
            return inputs, sums
        belief = evidence[:, -self.wiring.size :] + (1 - begun)  # An empty one would divide by 0.
        sent = self.wiring.undo(belief, rows[:, self.sizes[0] :])
        belief = self.wiring.update(belief, self._motion(rows, states), sent, begun)
        return inputs, torch.cat((sums, belief), dim=1)

    def sent(self, commands: Tensor, evidence: Tensor) -> Tensor:
        """The actions that stand for the policy's commands, once any wiring is undone."""
        if not self.wiring:
            return commands
        return self.wiring.undo(evidence[:, -self.wiring.size :], commands)

    def remember(self, states: Tensor, commands: Tensor, evidence: Tensor) -> Tensor:
        if not self.config.estimate:
            return evidence
        return torch.cat((torch.ones_like(states[:, :1]), states, commands, evidence), dim=1)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.actor(inputs).tanh()

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs, evidence = self.perceive(states, memory)
        commands = self(inputs)
        return self.sent(commands, evidence), self.remember(states, commands, evidence)
