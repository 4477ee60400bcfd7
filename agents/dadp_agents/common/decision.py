"""The decision transformer (Chen et al., 2021) that Prompt-DT and Meta-DT are built on."""

from typing import Annotated, NamedTuple, Self

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn

from dadp_agents.common.config import Backbone, Small
from dadp_agents.common.demonstration import Shown, Watcher
from dadp_agents.common.layers import mlp
from dadp_bench import TaskInfo
from dadp_bench.kit import Scaling, Windows, memorise, recall


class DecisionConfig(Backbone):
    context: Small
    """K: steps that the transformer reads, the present one included."""
    return_scale: Annotated[float, Field(gt=0)]


class Steps(NamedTuple):
    """The last N steps of B episodes."""

    rows: Tensor  # (B, N, S + A)
    rewards: Tensor  # (B, N), each earned by its row's action
    returns: Tensor  # (B, N), to go
    times: Tensor  # (B, N), negative before the episode began

    @classmethod
    def ending_at(cls, windows: Windows, anchors: np.ndarray, length: int) -> Self:
        offsets = np.arange(1 - length, 1)
        rows, times = anchors[:, None] + offsets, windows.step_of(anchors)[:, None] + offsets
        columns = windows.rewards[rows], windows.returns_to_go[rows], times
        return cls(windows.take(anchors, length - 1, 1), *map(windows.tensor, columns))

    def part(self, steps: slice) -> Self:
        return type(self)(*(column[:, steps] for column in self))


class Tokens(nn.Module):
    """(return-to-go, state, action) for each step, plus an embedding of its time."""

    def __init__(self, config: DecisionConfig, sizes: tuple[int, int], horizon: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Linear(size, config.width) for size in (1, *sizes))
        self.times = nn.Embedding(horizon, config.width)
        nn.init.normal_(self.times.weight, std=0.02)
        self._return_scale, self._sizes = config.return_scale, sizes

    def forward(self, steps: Steps) -> Tensor:
        """(B, 3N, width)."""
        parts = steps.returns[..., None] / self._return_scale, *steps.rows.split(self._sizes, dim=2)
        tokens = [embed(part) for embed, part in zip(self.embeddings, parts, strict=True)]
        times = self.times(steps.times.clamp(0, self.times.num_embeddings - 1))
        return (torch.stack(tokens, dim=2) + times[:, :, None]).flatten(1, 2)


class Block(nn.Module):
    """A pre-norm transformer block, as in GPT-2."""

    def __init__(self, config: DecisionConfig) -> None:
        super().__init__()
        width, self._heads = config.width, config.heads
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.feedforward = nn.Sequential(nn.LayerNorm(width), mlp(width, 4 * width, width))
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, tokens: Tensor, visible: Tensor, wanted: slice) -> Tensor:
        """The new values of the `wanted` tokens. `visible` is (B, 1, queries, keys)."""
        query, key, value = (
            self.attend(tokens).unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        )
        rate = self.dropout.p if self.training else 0.0
        seen = F.scaled_dot_product_attention(
            query[:, :, wanted], key, value, visible[:, :, wanted], rate
        )
        tokens = tokens[:, wanted] + self.dropout(self.mix(seen.transpose(1, 2).flatten(2)))
        return tokens + self.dropout(self.feedforward(tokens))


class DecisionModel(Watcher):
    target_return: Tensor
    """What evaluation asks for at the start of every episode, in units of `return_scale`."""
    memory: int
    """How many steps `act` needs, the present one included."""
    lesson_size = 2
    """The demonstration's steps so far, and its return."""

    def __init__(
        self, config: DecisionConfig, task: TaskInfo, scaling: Scaling, state_size: int
    ) -> None:
        super().__init__(task.action_space.shape[0], scaling)
        self.policy = config
        self.register_buffer("target_return", torch.zeros(()))
        self.tokens = Tokens(config, (state_size, self.sizes[1]), task.horizon)
        self.entry = nn.Sequential(nn.LayerNorm(config.width), nn.Dropout(config.dropout))
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.depth))
        self.output = nn.Sequential(
            nn.LayerNorm(config.width), nn.Linear(config.width, self.sizes[1]), nn.Tanh()
        )

    def aim_at_mean_return(self, windows: Windows) -> None:
        """One target for all bodies, from the training data alone."""
        mean = float(windows.returns_to_go[windows.firsts].mean())
        self.target_return.fill_(mean / self.policy.return_scale)

    def actions(self, steps: Steps, prompt: tuple[Tensor, Tensor] | None = None) -> Tensor:
        """(B, N, A), each from what precedes it. A prompt is its tokens and its steps' times."""
        tokens, times = self.entry(self.tokens(steps)), steps.times
        first_state = 1
        if prompt is not None:
            first_state += prompt[0].shape[1]
            tokens, times = torch.cat((prompt[0], tokens), 1), torch.cat((prompt[1], times), 1)
        order = torch.arange(tokens.shape[1], device=tokens.device)
        real = (times >= 0).repeat_interleave(3, dim=1)[:, None, None]
        # Padding sees itself, or its attention would be over nothing.
        visible = (real & (order[:, None] > order)) | (order[:, None] == order)
        for depth, block in enumerate(self.blocks, 1):
            last = depth == len(self.blocks)  # Only state tokens lead to actions.
            tokens = block(tokens, visible, slice(first_state, None, 3) if last else slice(None))
        return self.output(tokens)

    def imitated(self, windows: Windows, anchors: np.ndarray) -> Tensor:
        """(B, K, A), for the K steps that end at the anchors."""
        return windows.imitated(anchors[:, None] + np.arange(1 - self.policy.context, 1))

    def action_loss(self, predicted: Tensor, imitated: Tensor, steps: Steps) -> dict[str, Tensor]:
        errors = (predicted - imitated).square().mean(dim=2)
        real = steps.times >= 0
        return {"loss": (errors * real).sum() / real.sum()}

    @property
    def state_size(self) -> int:  # type: ignore[override]
        return 1 + (self.memory - 1) * (sum(self.sizes) + 2)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self._step(states, reward, memory, None)

    def watch(self, shown: Shown, lesson: Tensor) -> Tensor:
        steps, episode_return = lesson[:, :1], lesson[:, 1:2]
        return torch.cat((steps + 1, shown.to_go.where(steps == 0, episode_return)), dim=1)

    def follow(
        self, lesson: Tensor, states: Tensor, reward: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """It aims at the demonstration's return."""
        return self._step(states, reward, memory, lesson)

    def _step(
        self, states: Tensor, reward: Tensor, memory: Tensor, lesson: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """The memory holds the last rows, rewards and returns, padded as by `Windows`."""
        kept, reward = self.memory - 1, reward[:, None]
        steps, past, rewards, returns = memory.split((1, kept * sum(self.sizes), kept, kept), dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])
        rewards = torch.cat((rewards[:, :-1], reward, torch.zeros_like(reward)), dim=1)
        returns = torch.cat((returns, returns[:, -1:] - reward), dim=1)
        target = self.target_return * self.policy.return_scale if lesson is None else lesson[:, 1:2]
        returns = torch.where(steps == 0, target, returns)
        times = steps.long() + torch.arange(-kept, 1, device=steps.device)
        action = self.act(Steps(rows, rewards, returns, times), lesson)
        return action, torch.cat(
            (steps + 1, memorise(rows, action), rewards[:, 1:], returns[:, 1:]), dim=1
        )

    def act(self, steps: Steps, lesson: Tensor | None = None) -> Tensor:
        """(B, A) from the last `memory` steps, of which the present has no action or reward yet."""
        raise NotImplementedError
