"""The denoising networks. Neither reads z, unless the policy is `conditioned`.

`prepare(rows, z)` does what all sampler steps share, from the history and the present observation
(B, H + 1, S + A). `forward(x, t, prepared)` maps the generated entries (B, U) to (B, U).
`follow` is `prepare` while acting, with the running total of `TransitionPool.follow`.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.layers import TransitionPool, mlp
from dadp_agents.dadp.config import Config


def sinusoids(values: Tensor, size: int, fastest: float, slowest: float) -> Tensor:
    """(B, size) from (B, 1), at frequencies spaced evenly on a log scale."""
    bounds = math.log(fastest), math.log(slowest)
    angles = values * torch.linspace(*bounds, size // 2, device=values.device).exp()
    return torch.cat((angles.sin(), angles.cos()), dim=1)


def _zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _modulate(x: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return torch.addcmul(shift, F.layer_norm(x, x.shape[-1:]), 1 + scale)


class DitBlock(nn.Module):
    """A transformer block with adaLN-Zero (Peebles and Xie, 2023)."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads, dropout, batch_first=True)
        self.feedforward = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Dropout(dropout), nn.Linear(4 * width, width)
        )
        self.modulation = _zeroed(nn.Linear(width, 6 * width))

    def forward(self, tokens: Tensor, time: Tensor) -> Tensor:
        shift, scale, gate, shift2, scale2, gate2 = self.modulation(time).chunk(6, dim=2)
        x = _modulate(tokens, shift, scale)
        tokens = tokens + gate * self.attention(x, x, x, need_weights=False)[0]
        return tokens + gate2 * self.feedforward(_modulate(tokens, shift2, scale2))


class Dit(nn.Module):
    """The paper's diffusion transformer, with a token a row of the window."""

    positions: Tensor
    sum_size = 0

    def __init__(self, config: Config, sizes: tuple[int, int]) -> None:
        super().__init__()
        policy, self._sizes = config.policy, sizes
        width, rows = policy.width, torch.arange(config.history + config.horizon)[:, None]
        self.register_buffer("positions", sinusoids(rows, width, 1, 1e-4), persistent=False)
        self.embedding = nn.Linear(sum(sizes), width)
        self.time = mlp(64, width, width, activation=nn.SiLU)
        self.blocks = nn.ModuleList(
            DitBlock(width, policy.heads, policy.dropout) for _ in range(policy.depth)
        )
        self.modulation = _zeroed(nn.Linear(width, 2 * width))
        self.output = _zeroed(nn.Linear(width, sum(sizes)))
        self.condition = (
            mlp(sum(sizes), width, width, activation=nn.SiLU) if policy.conditioned else None
        )

    def prepare(self, rows: Tensor, z: Tensor | None = None) -> Tensor:
        known = rows.flatten(1)[:, : -self._sizes[1]]
        return torch.cat((known, self.condition(z)), dim=1) if self.condition else known

    def follow(
        self, rows: Tensor, z: Tensor, total: Tensor, steps: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self.prepare(rows, z), total

    def forward(self, x: Tensor, t: Tensor, known: Tensor) -> Tensor:
        time = self.time(sinusoids(t, 64, 200, 1))
        if self.condition:
            known, time = known[:, : -time.shape[1]], time + known[:, -time.shape[1] :]
        window = torch.cat((known, x), dim=1).view(x.shape[0], -1, sum(self._sizes))  # Inpainting.
        tokens = self.embedding(window) + self.positions
        time = F.silu(time)[:, None]
        for block in self.blocks:
            tokens = block(tokens, time)
        output = self.output(_modulate(tokens, *self.modulation(time).chunk(2, dim=2)))
        return output.flatten(1)[:, known.shape[1] :]


class MlpDenoiser(nn.Module):
    """A wide trunk that reads the clean entries once, and a narrow head for each sampler step."""

    def __init__(self, config: Config, sizes: tuple[int, int], change_scale: Tensor) -> None:
        super().__init__()
        policy, self._sizes = config.policy, sizes
        width, head, code = policy.width, policy.head_width, policy.history_code
        self._bounded = policy.output == "clean"
        generated = config.horizon * sum(sizes) - sizes[0]
        self._split = generated, head
        self._code = code
        pool = sum(sizes), change_scale, policy.history_width, code, policy.history_kept
        self.history = None if policy.ignores_history else TransitionPool(*pool)
        self.sum_size = self.history.sum_size if self.history else 0
        self.embedding = nn.Linear(sizes[0] + code, width)
        self.blocks = nn.ModuleList(mlp(width, width, width) for _ in range(policy.depth))
        self.modulations = nn.ModuleList(
            _zeroed(nn.Linear(code, 2 * width)) for _ in range(policy.depth)
        )
        self.trunk_output = nn.Linear(width, generated + head)
        self.time = nn.Linear(16, 2 * head)
        self.noisy = nn.Linear(generated, head, bias=False)
        self.head = mlp(head, head, generated)
        self.condition = nn.Linear(sum(sizes), code) if policy.conditioned else None

    def prepare(self, rows: Tensor, z: Tensor | None = None) -> Tensor:
        code = self.history(rows) if self.history else rows.new_zeros(rows.shape[0], self._code)
        return self._trunk(rows, code, z)

    def follow(
        self, rows: Tensor, z: Tensor, total: Tensor, steps: Tensor
    ) -> tuple[Tensor, Tensor]:
        if not self.history:
            return self.prepare(rows, z), total
        code, total = self.history.follow(rows, total, steps)
        return self._trunk(rows, code, z), total

    def _trunk(self, rows: Tensor, code: Tensor, z: Tensor | None) -> Tensor:
        present = rows[:, -1, : self._sizes[0]]
        if self.condition is not None:
            code = code + self.condition(z)
        code = F.layer_norm(code, code.shape[1:])
        hidden = self.embedding(torch.cat((present, code), dim=1))
        for block, modulation in zip(self.blocks, self.modulations, strict=True):
            hidden = hidden + block(_modulate(hidden, *modulation(code).chunk(2, dim=1)))
        return self.trunk_output(hidden)

    def forward(self, x: Tensor, t: Tensor, prepared: Tensor) -> Tensor:
        guess, features = prepared.split(self._split, dim=1)
        shift, scale = self.time(sinusoids(t, 16, 16, 1)).chunk(2, dim=1)
        out = guess + self.head(torch.addcmul(features + shift, self.noisy(x), scale).relu())
        if not self._bounded:
            return out
        # Experts often act at the limits, which a linear output fits badly.
        return torch.cat((out[:, : self._sizes[1]].tanh(), out[:, self._sizes[1] :]), dim=1)
