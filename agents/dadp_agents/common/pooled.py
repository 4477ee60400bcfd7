"""An actor on the state and z, which pools a code of each transition of the episode.

A transition is a row of (state, action, reward, the state's standardised change).
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.config import Small, Width
from dadp_agents.common.demonstration import Shown, Watcher
from dadp_agents.common.layers import mlp
from dadp_bench import Policy, Settings
from dadp_bench.kit import (
    AnyCase,
    ModelAgent,
    Scaling,
    Share,
    Training,
    Weight,
    Windows,
    memorise,
    recall,
)

LOG_STD_RANGE = -5.0, 2.0


class PolicyConfig(Settings):
    width: Width
    pooled: Small
    """Transitions that are drawn as a training step's context."""
    context_from: Annotated[Literal["episode", "body"], AnyCase] = "episode"
    """The earlier steps of its own episode or, as in the releases, any episode of its body."""
    entropy_weight: Weight
    discount: Share
    target_rate: Share
    cloning_weight: Weight
    """0 is the original: plain SAC. Otherwise the actor's SAC loss is divided by the mean |Q|, and
    this times the squared distance from the dataset's action is added."""
    training: Training


class PooledActor(Watcher):
    reward_scale: Tensor

    def __init__(
        self,
        policy: PolicyConfig,
        layers: Sequence[int],
        action_size: int,
        scaling: Scaling,
        learns_pooling: bool,
    ) -> None:
        """`layers` are the encoder's widths, of which the last is the code's."""
        super().__init__(action_size, scaling)
        self.policy, self.code_size, state = policy, layers[-1], self.sizes[0]
        self.register_buffer("reward_scale", torch.ones(()))
        self.encoder = mlp(2 * state + action_size + 1, *layers)
        self.score = nn.Linear(self.code_size, 1, bias=False) if learns_pooling else None
        self.actor = mlp(state + self.code_size, policy.width, policy.width, 2 * action_size)
        # Steps, the last row, z, and the softmax's denominator.
        self._parts = 1, sum(self.sizes), self.code_size, 1
        self.state_size = self.lesson_size = sum(self._parts)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """z pools every transition that the memory has seen, and is 0 before the first."""
        steps, rows, z, log_total = self._pooled(states, reward, memory)
        action = self.mean_action(torch.cat((states, z), dim=1))
        return action, torch.cat((steps + 1, memorise(rows, action), z, log_total), dim=1)

    def watch(self, shown: Shown, lesson: Tensor) -> Tensor:
        steps, rows, z, log_total = self._pooled(shown.states, shown.reward, lesson)
        return torch.cat((steps + 1, memorise(rows, shown.action), z, log_total), dim=1)

    def follow(
        self, lesson: Tensor, states: Tensor, reward: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """As in the releases, z is the demonstration's alone."""
        _, _, z, _ = lesson.split(self._parts, dim=1)
        return self.mean_action(torch.cat((states, z), dim=1)), memory

    def _pooled(self, states: Tensor, reward: Tensor, memory: Tensor) -> tuple[Tensor, ...]:
        """The memory's parts, with the transition that led to `states`."""
        steps, past, z, log_total = memory.split(self._parts, dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])
        code = self.encode(self.transitions(rows[:, 0], reward, states))
        score = self.weigh(code)
        empty = z.abs().sum(dim=1, keepdim=True) == 0
        grown = score.where(empty, torch.cat((log_total, score), 1).logsumexp(1, True))
        # An episode's first step has no transition behind it.
        z = z.where(steps == 0, z.lerp(code, (score - grown).exp()))
        return steps, rows, z, log_total.where(steps == 0, grown)

    def transitions(self, rows: Tensor, rewards: Tensor, reached: Tensor) -> Tensor:
        """From rows (..., S + A), their rewards (...) and the states that they led to (..., S)."""
        change = (reached - rows[..., : self.sizes[0]]) / self.change_scale
        return torch.cat((rows, rewards[..., None] / self.reward_scale, change), dim=-1)

    def recorded(self, windows: Windows, anchors: np.ndarray) -> Tensor:
        """The data's transitions (..., size) at `anchors` (...)."""
        flat = anchors.ravel()
        rows, rewards = windows.take(flat, 0, 2), windows.tensor(windows.rewards[flat])
        found = self.transitions(rows[:, 0], rewards, rows[:, 1, : self.sizes[0]])
        return found.unflatten(0, anchors.shape)

    def scale_rewards(self, windows: Windows) -> None:
        """By their mean size, or by 1 if all are 0."""
        size = abs(windows.rewards[windows.anchors(1)]).mean()
        self.reward_scale.fill_(float(size) or 1.0)

    def encode(self, transitions: Tensor) -> Tensor:
        raise NotImplementedError

    def weigh(self, codes: Tensor) -> Tensor:
        """(..., 1): each code's logit in the pooling. Equal ones give the mean."""
        return torch.zeros_like(codes[..., :1]) if self.score is None else self.score(codes)

    def pool(self, codes: Tensor) -> Tensor:
        """z (B, code) from codes (B, N, code)."""
        return (self.weigh(codes).softmax(dim=1) * codes).sum(dim=1)

    def mean_action(self, inputs: Tensor) -> Tensor:
        """From (state, z)."""
        return self.actor(inputs)[:, : self.sizes[1]].tanh()

    def sample(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A drawn action (B, A), its log density (B,), and the mean action."""
        mean, log_std = self.actor(inputs).chunk(2, dim=1)
        log_std, noise = log_std.clamp(*LOG_STD_RANGE), torch.randn_like(mean)
        raw = mean + log_std.exp() * noise
        log_slope = 2 * (math.log(2) - raw - F.softplus(-2 * raw))  # of tanh
        log_density = -0.5 * (noise.square() + math.log(2 * math.pi)) - log_std - log_slope
        return raw.tanh(), log_density.sum(dim=1), mean.tanh()


def pooling_episodes(model: PooledActor, settings: dict[str, Any]) -> Policy:
    """The same networks as a few-shot policy, whose z outlasts an episode."""
    policy = ModelAgent(model, settings).policy
    return replace(policy, context_size=model.code_size + 1, few_shot=True)
