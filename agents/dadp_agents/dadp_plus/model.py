"""A belief about the body that weighs each training body by how well it predicts what happens.

An encoder that is trained on expert data may recognise the expert's gait instead of the body, and
then its own actions confirm its own mistakes. Here actions are only ever causes, never evidence.
"""

from typing import Annotated, Any, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from dadp_agents.bc.model import Network
from dadp_agents.common.layers import mlp
from dadp_agents.oracle.agent import Oracle
from dadp_bench import Settings, TaskInfo
from dadp_bench.kit import AnyCase, Model, Scaling, Weight, memorise, recall

FREEDOM = 3
"""Degrees, of the errors' Student distribution. Contacts give a few errors that are very large."""
LOG_SPREAD_RANGE = -6, 3


class Config(Settings):
    dynamics: Network
    policy: Network
    trust: Weight
    """The weight of a step's log-likelihood. Errors are far from independent, so it is small."""
    memory: Annotated[float, Field(ge=1)]
    """Evidence fades over about this many steps."""
    averages: Annotated[Literal["bodies", "actions"], AnyCase]
    """Whether to act as on the belief's mean body, or to average the actions for each body."""
    clean_actions: bool = False
    """Whether to imitate the expert's actions that noisy data records, not the executed ones."""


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
