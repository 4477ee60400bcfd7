"""A residual network that is fitted to the dataset's actions."""

from collections.abc import Callable

import numpy as np
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.config import Imitating, Small, Width
from dadp_agents.common.layers import mlp
from dadp_bench import Settings
from dadp_bench.kit import Model, Objective, Sampler, Scaling, Training, Windows

Example = tuple[Tensor, Tensor]


class Network(Settings):
    width: Width
    depth: Small
    """In `Cloning`, residual blocks."""
    training: Training


class Config(Imitating, Network):
    pass


class Cloning(Model):
    def __init__(self, config: Network, action_size: int, scaling: Scaling, extra: int = 0) -> None:
        """The inputs are the standardised observation, then `extra` more."""
        super().__init__(action_size, scaling)
        self.config, width = config, config.width
        self.embedding = nn.Linear(self.sizes[0] + extra, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), mlp(width, width, width))
            for _ in range(config.depth)
        )
        self.output = nn.Linear(width, action_size)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = self.embedding(inputs)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.output(hidden).tanh()

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self(states), memory


def cloning_objective(
    model: Cloning, windows: Windows, example: Callable[[Tensor, Tensor, np.ndarray], Example]
) -> Objective:
    """`example` makes inputs and targets from observations, actions and their anchors."""
    sampler, training = Sampler(windows, windows.anchors(1)), model.config.training

    def fetch(rng: np.random.Generator) -> Example:
        chosen = sampler.draw(training.batch, rng, training.opening_share)
        observations, actions = windows.lesson(chosen, 0, 1)[:, 0].split(model.sizes, dim=1)
        return example(observations, actions, chosen)

    def losses(given: Tensor, actions: Tensor) -> dict[str, Tensor]:
        return {"loss": F.mse_loss(model(given), actions)}

    return Objective("policy", model, training, len(sampler.anchors), fetch, losses)
