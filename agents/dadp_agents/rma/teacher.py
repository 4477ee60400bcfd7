"""The policy of the preset `teacher`, which is told the body in place of an estimate."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from dadp_agents.rma.model import Rma
from dadp_bench import Agent, PrivilegedAgent, TaskInfo
from dadp_bench.kit import ModelAgent


class ToldAgent(PrivilegedAgent):
    def __init__(self, model: Rma, task: TaskInfo, settings: dict[str, Any]) -> None:
        self.model, self._task, self._settings = model, task, settings

    def describe(self) -> dict[str, Any]:
        return self._settings

    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        self._bodies = self.model.mean.new_zeros(batch_size, len(self._task.parameters))

    def reveal_body(self, slot: int, parameters: Mapping[str, float]) -> None:
        self._bodies[slot] = self._code(parameters)

    @torch.no_grad()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        states = self.model.standardised(self.model.mean.new_tensor(obs))
        return self.model(torch.cat((states, self._bodies), dim=1)).numpy(force=True)

    @torch.no_grad()
    def specialist(self, parameters: Mapping[str, float]) -> dict[str, np.ndarray]:
        """For `dadp-bench experts adopt`: the actor, with the body folded into its first bias."""
        model, states = self.model, self.model.sizes[0]
        weights = {"mean": model.mean, "scale": model.scale}
        layers = (part for part in model.actor.modules() if isinstance(part, nn.Linear))
        for number, layer in enumerate(layers):
            weights |= {f"weight{number}": layer.weight.T, f"bias{number}": layer.bias}
        weights["bias0"] = weights["bias0"] + self._code(parameters) @ weights["weight0"][states:]
        weights["weight0"] = weights["weight0"][:states]
        return {name: value.numpy(force=True).copy() for name, value in weights.items()}

    def _code(self, parameters: Mapping[str, float]) -> torch.Tensor:
        features = self.model.mean.new_tensor(self._task.features([parameters])[0])
        return (features - self.model.body_scaling[0]) * self.model.body_scaling[1]


def agent_of(model: Rma, task: TaskInfo, settings: dict[str, Any]) -> Agent:
    return ToldAgent(model, task, settings) if model.config.told else ModelAgent(model, settings)
