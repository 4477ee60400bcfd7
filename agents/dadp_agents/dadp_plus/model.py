"""A belief about the body that weighs each training body by how well it predicts what happens.

An encoder that is trained on expert data may recognise the expert's gait instead of the body, and
then its own actions confirm its own mistakes. Here actions are only ever causes, never evidence.
"""

from typing import Any

import torch
from torch import Tensor

from dadp_agents.dadp_plus.config import Config
from dadp_agents.dadp_plus.dynamics import Dynamics
from dadp_agents.oracle.agent import Oracle
from dadp_bench import TaskInfo
from dadp_bench.kit import Model, Scaling, memorise, recall


class DadpPlus(Model):
    candidates: Tensor
    """(K, P): the training bodies, standardised as the policy reads them."""

    def __init__(self, config: Config, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(task.action_space.shape[0], scaling)
        self.config, parameters = config, len(task.parameters)
        self.policy = Oracle(config.policy, task, scaling)
        self.dynamics = Dynamics(config.dynamics, sum(self.sizes), parameters, self.change_scale)
        self.register_buffer("candidates", torch.zeros(1, parameters))
        self.register_load_state_dict_pre_hook(_make_room_for_candidates)

    @property
    def state_size(self) -> int:  # type: ignore[override]
        return 1 + sum(self.sizes) + len(self.candidates)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Every episode starts with all the training bodies equally likely."""
        steps, past, evidence = memory.split((1, sum(self.sizes), len(self.candidates)), dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])
        evidence = self.weigh(evidence, rows).masked_fill(steps == 0, 0)
        action = self.act(states, evidence)
        return action, torch.cat((steps + 1, memorise(rows, action), evidence), dim=1)

    def no_evidence(self, batch: int) -> Tensor:
        return self.mean.new_zeros(batch, len(self.candidates))

    def weigh(self, evidence: Tensor, transitions: Tensor) -> Tensor:
        """The log-odds (B, K) of the candidates, after one more transition (B, 2, S + A)."""
        surprise = self.dynamics(transitions, self.candidates).sum(dim=2)
        return (1 - 1 / self.config.memory) * evidence - self.config.trust * surprise

    def representation(self, evidence: Tensor) -> Tensor:
        """z (B, P): the mean of the belief."""
        return evidence.softmax(dim=1) @ self.candidates

    def act(self, states: Tensor, evidence: Tensor) -> Tensor:
        """Actions (B, A) from standardised observations (B, S)."""
        if self.config.averages == "bodies":
            return self.policy(torch.cat((states, self.representation(evidence)), dim=1))
        shape = *evidence.shape, -1
        inputs = torch.cat((states[:, None].expand(shape), self.candidates.expand(shape)), dim=2)
        return (evidence.softmax(dim=1)[..., None] * self.policy(inputs)).sum(dim=1)


def _make_room_for_candidates(model: DadpPlus, weights: dict[str, Tensor], *_: Any) -> None:
    """Their number comes from the data, so the settings do not give it."""
    model.candidates = torch.zeros(len(weights["candidates"]), model.candidates.shape[1])
