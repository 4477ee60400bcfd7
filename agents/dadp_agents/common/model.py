"""The bases of every reference agent: networks that carry their data's scaling, and their user."""

from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from dadp_agents.common.windows import Scaling
from dadp_bench import Policy, PolicyAgent


class Model(nn.Module):
    """All that a checkpoint holds."""

    mean: Tensor
    scale: Tensor
    change_scale: Tensor
    state_size = noise_size = 0

    def __init__(self, action_size: int, scaling: Scaling) -> None:
        super().__init__()
        self.sizes = len(scaling.mean), action_size
        for name, value in scaling._asdict().items():
            self.register_buffer(name, torch.tensor(value))

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Actions and the next memory, from standardised observations: see `dadp_bench.Policy`."""
        raise NotImplementedError

    def standardised(self, observations: Tensor) -> Tensor:
        return (observations - self.mean) / self.scale


ModelT = TypeVar("ModelT", bound=Model)


class Step(nn.Module):
    """A model's `step` as a module's `forward`, which is what acts and what is exported."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self.model.step(self.model.standardised(obs), reward, state, noise)


class ModelAgent(PolicyAgent, Generic[ModelT]):
    def __init__(self, model: ModelT, settings: dict[str, Any]) -> None:
        self.model = model
        policy = Policy(Step(model).eval(), model.state_size, model.noise_size, settings)
        super().__init__(policy, settings.get("agent"))

    def _rows(self, observations: np.ndarray, actions: np.ndarray) -> Tensor:
        states = self.model.standardised(self._tensor(observations))
        return torch.cat((states, self._tensor(actions)), dim=2)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.model.mean.device)
