"""A belief about each motor's polarity, which covers every wiring and expects it to change.

It is told the form of the problem: that the body receives each action times a sign. So one policy
and one model of the dynamics serve all wirings, and only the signs are inferred.
"""

import torch
from torch import Tensor

from dadp_agents.bc.model import Cloning
from dadp_agents.dadp_plus.config import Config
from dadp_agents.dadp_plus.dynamics import Dynamics
from dadp_bench import InputError, TaskInfo
from dadp_bench.kit import Model, Scaling, memorise, recall


class WiringFilter(Model):
    rivals: Tensor
    """(1 + A, A): factors that keep a wiring, then those that flip each of its motors."""

    def __init__(self, config: Config, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(motors := task.action_space.shape[0], scaling)
        signs = [one.name for one in task.definitions if one.levels == (-1, 1)]
        if len(signs) != motors:
            raise InputError(f"`flips` is for rewired tasks, and {task.name} is not. Leave it out.")
        self.config, self.signs, self.state_size = config, signs, 1 + sum(self.sizes) + motors
        self.policy = Cloning(config.policy, motors, scaling)
        self.dynamics = Dynamics(config.dynamics, sum(self.sizes), motors, self.change_scale)
        rivals = torch.cat((torch.ones(1, motors), 1 - 2 * torch.eye(motors)))
        self.register_buffer("rivals", rivals, persistent=False)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        steps, past, evidence = memory.split((1, sum(self.sizes), self.sizes[1]), dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])
        evidence = self.weigh(evidence, rows).masked_fill(steps == 0, 0)
        # The belief's mean would be no action at first, from which nothing could be learned.
        action = likeliest(evidence) * self.policy(states)
        return action, torch.cat((steps + 1, memorise(rows, action), evidence), dim=1)

    def surprise(self, transitions: Tensor, wirings: Tensor) -> Tensor:
        """Negative log-likelihoods (B, K, S) of transitions (B, 2, S + A), on wirings (B, K, A)."""
        states, actions = transitions.split(self.sizes, dim=2)
        unsigned = torch.cat((states, actions.abs()), dim=2)
        return self.dynamics(unsigned, wirings * actions[:, :1])

    def no_evidence(self, batch: int) -> Tensor:
        return self.mean.new_zeros(batch, self.sizes[1])

    def weigh(self, evidence: Tensor, transitions: Tensor) -> Tensor:
        """Each motor's log-odds (B, A) of being +1, after one more transition.

        A motor is tried both ways while the others are at their likeliest: 1 + A predictions.
        """
        wiring = likeliest(evidence)
        surprise = self.surprise(transitions, wiring[:, None] * self.rivals).sum(dim=2)
        found = wiring * (surprise[:, 1:] - surprise[:, :1])
        # Allowing for a flip bounds the odds, so that a few steps can overturn them.
        flips = self.config.flips or 0
        plus = flips + (1 - 2 * flips) * evidence.sigmoid()
        minus = flips + (1 - 2 * flips) * (-evidence).sigmoid()
        return (plus / minus).log() + self.config.trust * found

    def representation(self, evidence: Tensor) -> Tensor:
        """z (B, A): the mean of the belief."""
        return (evidence / 2).tanh()


def likeliest(evidence: Tensor) -> Tensor:
    return torch.where(evidence < 0, -1.0, 1.0)
