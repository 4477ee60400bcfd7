"""The policy of the preset `teacher`, which is told the body in place of an estimate."""

from typing import Any

import numpy as np
import torch
from torch import nn

from dadp_agents.rma.model import Rma
from dadp_bench import Agent, TaskInfo
from dadp_bench.kit import ModelAgent, teacher_agent


@torch.no_grad()
def teacher_weights(model: Rma) -> dict[str, np.ndarray]:
    """The actor's, with its first layer cut into the parts for the state and for the body."""
    weights, states = {"mean": model.mean, "scale": model.scale}, model.sizes[0]
    layers = (part for part in model.actor.modules() if isinstance(part, nn.Linear))
    for number, layer in enumerate(layers):
        weights |= {f"weight{number}": layer.weight.T, f"bias{number}": layer.bias}
    mean, gain = model.body_scaling
    weights["body"] = gain[:, None] * weights["weight0"][states:]
    weights["bias0"] = weights["bias0"] - mean @ weights["body"]
    weights["weight0"] = weights["weight0"][:states]
    return {name: value.numpy(force=True).copy() for name, value in weights.items()}


def agent_of(model: Rma, task: TaskInfo, settings: dict[str, Any]) -> Agent:
    if model.config.told:
        return teacher_agent(task, teacher_weights(model), settings)
    return ModelAgent(model, settings)
