"""A world model's context encoder, and a decision transformer that reads its code."""

from typing import Self

import torch
import torch.nn.functional as F
from pydantic import model_validator
from torch import Tensor, nn

from dadp_agents.common.config import Imitating, Lag, Small, Width
from dadp_agents.common.decision import DecisionConfig, DecisionModel, Steps
from dadp_agents.common.layers import mlp
from dadp_bench import Settings, TaskInfo
from dadp_bench.kit import Scaling, Training


class EncoderConfig(Settings):
    steps: Small
    """Of the past that one code summarises."""
    lag: Lag = 1
    predicts_reward: bool = False
    """Whether the decoder predicts it. Otherwise z need not hold a goal."""
    predicts_state: bool = True
    """If not, the decoder is shown the next state, as in the release's tasks with a goal."""
    width: Width
    """Of the recurrent state and the decoder."""
    code: Width
    """The size of z, and of each embedded state, action and reward."""
    training: Training

    @model_validator(mode="after")
    def _predicts_something(self) -> Self:
        if not (self.predicts_state or self.predicts_reward):
            raise ValueError("turn on predicts_state, predicts_reward or both")
        return self


class Config(Imitating):
    encoder: EncoderConfig
    state_width: Width
    """Of the projection of the state that joins z in a token."""
    policy: DecisionConfig

    @property
    def history(self) -> int:
        return self.policy.context - 1 + self.encoder.steps


class ContextEncoder(nn.Module):
    def __init__(self, config: EncoderConfig, sizes: tuple[int, int]) -> None:
        super().__init__()
        self._sizes = *sizes, 1
        self.embeddings = nn.ModuleList(nn.Linear(size, config.code) for size in self._sizes)
        self.recurrence = nn.GRU(3 * config.code, config.width, batch_first=True)
        self.output = nn.Linear(config.width, config.code)
        self._steps = config.steps

    def forward(self, past: Steps) -> Tensor:
        """(B, N - steps + 1, code): z after each run of `steps` steps. Padding counts as zeros."""
        values = torch.cat((past.rows, past.rewards[..., None]), 2) * (past.times >= 0)[..., None]
        parts = zip(self.embeddings, values.split(self._sizes, dim=2), strict=True)
        embedded = torch.cat([embed(part) for embed, part in parts], dim=2).relu()
        runs = embedded.unfold(1, self._steps, 1).transpose(2, 3)  # (B, runs, steps, 3 code)
        _, last = self.recurrence(runs.flatten(0, 1))
        return self.output(last[0]).unflatten(0, runs.shape[:2])


class WorldModel(nn.Module):
    """The encoder with the decoder of what follows, which is dropped after training."""

    def __init__(self, encoder: nn.Module, config: EncoderConfig, sizes: tuple[int, int]) -> None:
        super().__init__()
        self.encoder, self._config, self._sizes = encoder, config, sizes
        self.embeddings = nn.ModuleList(nn.Linear(size, config.code) for size in sizes)
        inputs = (3 if config.predicts_state else 4) * config.code
        outputs = sizes[0] * config.predicts_state + config.predicts_reward
        self.decoder = mlp(inputs, config.width, config.width, outputs)

    def losses(self, past: Steps, transition: Tensor, reward: Tensor) -> dict[str, Tensor]:
        """transition is (B, 2, S + A), and its standardised reward (B,)."""
        parts = zip(self.embeddings, transition[:, 0].split(self._sizes, dim=1), strict=True)
        inputs = [embed(part).relu() for embed, part in parts]
        reached = transition[:, 1, : self._sizes[0]]
        if not self._config.predicts_state:
            inputs.append(self.embeddings[0](reached).relu())
        predicted = self.decoder(torch.cat((*inputs, self.encoder(past)[:, 0]), dim=1))
        errors = []
        if self._config.predicts_state:
            errors.append(F.mse_loss(predicted[:, : self._sizes[0]], reached))
        if self._config.predicts_reward:
            errors.append(F.mse_loss(predicted[:, -1], reward))
        return {"loss": torch.stack(errors).sum()}


class MetaDt(DecisionModel):
    def __init__(self, config: Config, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(config.policy, task, scaling, config.state_width + config.encoder.code)
        self.config, self.memory = config, config.history + 1
        self.encoder = ContextEncoder(config.encoder, self.sizes)
        self.projection = nn.Linear(self.sizes[0], config.state_width)

    def with_codes(self, steps: Steps) -> Steps:
        """The last K of `memory` steps, each state joined with z of the steps before it."""
        with torch.no_grad():
            z = self.encoder(steps.part(slice(-1)))
        recent = steps.part(slice(-self.policy.context, None))
        states, actions = recent.rows.split(self.sizes, dim=2)
        return recent._replace(rows=torch.cat((self.projection(states), z, actions), dim=2))

    def losses(self, steps: Steps, imitated: Tensor) -> dict[str, Tensor]:
        recent = self.with_codes(steps)
        return self.action_loss(self.actions(recent), imitated, recent)

    def act(self, steps: Steps, lesson: Tensor | None = None) -> Tensor:
        return self.actions(self.with_codes(steps))[:, -1]
