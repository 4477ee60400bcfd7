"""The bases of every reference agent: networks that carry their data's scaling, and their user."""

from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from dadp_agents.common.windows import Scaling


class Model(nn.Module):
    """All that a checkpoint holds."""

    mean: Tensor
    scale: Tensor
    change_scale: Tensor

    def __init__(self, action_size: int, scaling: Scaling) -> None:
        super().__init__()
        self.sizes = len(scaling.mean), action_size
        for name, value in scaling._asdict().items():
            self.register_buffer(name, torch.tensor(value))


ModelT = TypeVar("ModelT", bound=Model)


class ModelAgent(Generic[ModelT]):
    def __init__(self, model: ModelT, settings: dict[str, Any]) -> None:
        self.model, self._settings = model.eval(), settings
        self._device = model.mean.device
        self._mean, self._scale = model.mean.cpu().numpy(), model.scale.cpu().numpy()

    def describe(self) -> dict[str, Any]:
        return self._settings

    def _standardised(self, observations: np.ndarray) -> np.ndarray:
        return (observations - self._mean) / self._scale

    def _rows(self, observations: np.ndarray, actions: np.ndarray) -> Tensor:
        rows = np.concatenate((self._standardised(observations), actions), axis=2, dtype=np.float32)
        return self._tensor(rows)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)
