"""The updates of the reference agents: an objective, an optimiser and a schedule."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dadp_bench.kit.gradients import Gradients, Losses, RecordedGradients
from dadp_bench.kit.loop import Loop
from dadp_bench.kit.soap import Soap
from dadp_bench.kit.training import Training


@dataclass(frozen=True)
class Objective:
    """What one network minimises."""

    name: str
    module: nn.Module
    training: Training
    windows: int
    fetch: Callable[[np.random.Generator], tuple[Any, ...]]
    losses: Losses
    """From what `fetch` returned. `loss` is minimised; all are logged."""
    after_update: Callable[[], None] = lambda: None
    recordable: bool = False
    """Whether `losses` takes tensors of fixed shapes and never reads one on the host."""


class Trainer:
    """Fits one objective in a `Loop`, to which it passes `options`."""

    def __init__(self, objective: Objective, folder: Path, seed: int, **options: Any) -> None:
        self._objective, training = objective, objective.training
        self._weights: list[Tensor] = list(objective.module.parameters())
        self._optimiser = (
            Soap(self._weights, training.weight_decay)
            if training.optimiser == "soap"
            else torch.optim.AdamW(self._weights, weight_decay=training.weight_decay, fused=True)
        )
        self.loop = Loop(
            objective.module,
            self._optimiser,
            training.length(objective.windows),
            folder,
            seed,
            name=objective.name,
            average=training.average,
            **options,
        )

    def fit(self) -> None:
        objective, training, loop = self._objective, self._objective.training, self.loop
        losses = torch.compile(objective.losses) if training.compile else objective.losses
        gradients: Losses = Gradients(losses, self._weights, training)
        if objective.recordable and self._weights[0].is_cuda and loop.done < loop.updates:
            objective.module.train()
            gradients = RecordedGradients(gradients, objective.fetch(np.random.default_rng(0)))
        loop.totals["fetch_seconds"] = loop.curve[-1]["fetch_seconds"] if loop.curve else 0.0
        for update in loop:
            began = time.perf_counter()
            batch = objective.fetch(loop.rng)
            loop.totals["fetch_seconds"] += time.perf_counter() - began
            loop.log(**gradients(*batch))
            self._optimiser.param_groups[0]["lr"] = training.rate(update, loop.updates)
            self._optimiser.step()
            objective.after_update()
