"""The networks that CORRO acts with.

A transition is a row of (state, action, reward, the state's standardised change).
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.corro.config import Config
from dadp_bench.kit import Model, Scaling, memorise, recall

LOG_STD_RANGE = -5.0, 2.0


class Corro(Model):
    reward_scale: Tensor

    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(action_size, scaling)
        self.config, state, code = config, self.sizes[0], config.encoder.code
        self.register_buffer("reward_scale", torch.ones(()))
        narrow, wide = config.encoder.width, config.policy.width
        self.encoder = mlp(2 * state + action_size + 1, narrow, narrow, code)
        self.score = nn.Linear(code, 1, bias=False)
        self.actor = mlp(state + code, wide, wide, 2 * action_size)
        self._parts = (
            1,
            sum(self.sizes),
            code,
            1,
        )  # steps, the last row, z, the softmax's denominator
        self.state_size = sum(self._parts)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """z pools every transition of the current episode, and is 0 at its first step."""
        steps, past, z, log_total = memory.split(self._parts, dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])
        code = self.encode(self.transitions(rows[:, 0], reward, states))
        score = self.score(code)
        log_total = torch.where(
            steps <= 1, score, torch.cat((log_total, score), 1).logsumexp(1, True)
        )
        z = z.lerp(code, (score - log_total).exp()).masked_fill(steps == 0, 0)
        action = self.mean_action(torch.cat((states, z), dim=1))
        return action, torch.cat((steps + 1, memorise(rows, action), z, log_total), dim=1)

    def transitions(self, rows: Tensor, rewards: Tensor, reached: Tensor) -> Tensor:
        """From rows (..., S + A), their rewards (...) and the states that they led to (..., S)."""
        change = (reached - rows[..., : self.sizes[0]]) / self.change_scale
        return torch.cat((rows, rewards[..., None] / self.reward_scale, change), dim=-1)

    def encode(self, transitions: Tensor) -> Tensor:
        return F.normalize(self.encoder(transitions), dim=-1)

    def pool(self, codes: Tensor) -> Tensor:
        """z (B, code) from codes (B, N, code)."""
        return (self.score(codes).softmax(dim=1) * codes).sum(dim=1)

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
