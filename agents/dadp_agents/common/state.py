"""Saving and restoring a training run's tensors with safetensors, never with pickle."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn


def under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The tensors whose names start with `prefix`, without it."""
    return {name[len(prefix) :]: t for name, t in tensors.items() if name.startswith(prefix)}


def training_state(
    module: nn.Module, optimisers: Mapping[str, torch.optim.Optimizer]
) -> dict[str, Tensor]:
    """Weights, optimiser moments and the global generator, as one flat mapping."""
    tensors = {f"module/{name}": value for name, value in module.state_dict().items()}
    for name, optimiser in optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{name}/{index}/{key}": value for key, value in moments.items()}
    tensors["generator"] = torch.get_rng_state()
    return {name: value.detach().cpu().contiguous() for name, value in tensors.items()}


def restore_training_state(
    tensors: Mapping[str, Tensor],
    module: nn.Module,
    optimisers: Mapping[str, torch.optim.Optimizer],
) -> None:
    """The inverse of `training_state`."""
    module.load_state_dict(under("module/", tensors))
    for name, optimiser in optimisers.items():
        moments: dict[int, dict[str, Tensor]] = {}
        for path, value in under(f"{name}/", tensors).items():
            index, key = path.split("/")
            moments.setdefault(int(index), {})[key] = value.clone()
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    torch.set_rng_state(tensors["generator"])
