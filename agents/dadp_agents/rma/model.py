"""A policy of the observation and of an estimate of the body, which every transition adds to."""

import torch
from torch import Tensor

from dadp_agents.common.layers import mlp
from dadp_agents.rma.config import Config
from dadp_agents.rma.wiring import Guess, WiringBelief, surprise
from dadp_bench import TaskInfo
from dadp_bench.kit import Model, Scaling

LOG_SPREAD_RANGE = -3, 3
MISS_GAIN = 5
"""It brings the gap between a command and what was obeyed to a size of about 1."""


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
            if config.estimate.wiring:
                self.wiring = WiringBelief(config.estimate.wiring, state, action)
            inputs = 2 * state + action + (3 * action if self.wiring else 0)
            self.estimator = mlp(inputs, width, width, 2 * size)
            # Whether there is a last row; that row; the guesses' weighted sum and their weights;
            # and any belief about the wiring.
            self._parts = 1, state + action, 2 * size + (self.wiring.size if self.wiring else 0)
            self.state_size = sum(self._parts)

    def change(self, rows: Tensor, reached: Tensor) -> Tensor:
        return (reached - rows[:, : self.sizes[0]]) / self.change_scale

    def obeyed(self, rows: Tensor, reached: Tensor) -> Guess | None:
        if not self.wiring:
            return None
        states = rows[:, : self.sizes[0]]
        return self.wiring.obeyed(torch.cat((states, self.change(rows, reached)), dim=1))

    def guess(self, rows: Tensor, reached: Tensor, obeyed: Guess | None) -> Guess:
        """The mean and log spread (B, P) of the standardised body, from one transition."""
        assert self.estimator is not None and self.config.estimate is not None
        inputs = [rows, self.change(rows, reached)]
        if obeyed:  # A damaged motor is one that disobeys.
            misses = MISS_GAIN * (rows[:, self.sizes[0] :] - obeyed[0].detach())
            inputs += [misses, misses.abs(), obeyed[1].detach()]
        mean, log_spread = self.estimator(torch.cat(inputs, dim=1)).chunk(2, dim=1)
        return mean, log_spread.clamp(*LOG_SPREAD_RANGE) * self.config.estimate.weighs_guesses

    def guess_loss(self, rows: Tensor, reached: Tensor, bodies: Tensor, received: Tensor) -> Tensor:
        """`received` (B, A) are the commands that reached the motors."""
        obeyed = self.obeyed(rows, reached)
        mean, log_spread = self.guess(rows, reached, obeyed)
        loss = (0.5 * ((bodies - mean) / log_spread.exp()).square() + log_spread).mean()
        return loss + surprise(obeyed, received[..., None]).mean() if obeyed else loss

    def perceive(self, states: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The actor's inputs, and the evidence behind their estimate."""
        if not self.config.estimate:
            return states, memory
        begun, rows, evidence = memory.split(self._parts, dim=1)
        obeyed = self.obeyed(rows, states)
        mean, log_spread = self.guess(rows, states, obeyed)
        precision = begun * (-2 * log_spread).exp()
        news = torch.cat((precision * mean, precision), dim=1)
        sums = self.config.estimate.fading * evidence[:, : news.shape[1]] + news
        total, weight = sums.chunk(2, dim=1)
        inputs = torch.cat((states, total / (1 + weight)), dim=1)  # The prior weighs 1.
        if not (self.wiring and obeyed):
            return inputs, sums
        belief = evidence[:, -self.wiring.size :] + (1 - begun)  # An empty one would divide by 0.
        sent = self.wiring.undo(belief, rows[:, self.sizes[0] :])
        belief = self.wiring.update(belief, obeyed, sent, begun)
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
