"""The training loop: a schedule, averaged weights, curves, and exact resumption."""

import json
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dadp_agents.common.config import Training
from dadp_agents.common.gradients import Gradients, Losses, RecordedGradients
from dadp_agents.common.soap import Soap
from dadp_bench import InputError, atomic_path, progress_bar, read_arrays, write_arrays

BLOCK = 100
"""Updates between log lines. Generators are reseeded at each block, so a resumed run is exact."""
SAVE_SECONDS = 30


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
    """Trains one objective, keeping its state and its curve in `folder`."""

    def __init__(self, objective: Objective, folder: Path, seed: int) -> None:
        self._objective, self._seed = objective, seed
        self._state_path = folder / f"{objective.name}.state.safetensors"
        self._curve_path = folder / f"{objective.name}.csv"
        self._weights: list[Tensor] = list(objective.module.parameters())
        self._averages = [weight.detach().clone() for weight in self._weights]
        decay = objective.training.weight_decay
        self._optimiser = (
            Soap(self._weights, decay)
            if objective.training.optimiser == "soap"
            else torch.optim.AdamW(self._weights, weight_decay=decay, fused=True)
        )
        losses = torch.compile(objective.losses) if objective.training.compile else objective.losses
        self._gradients: Losses = Gradients(losses, self._weights, objective.training)
        self._total = objective.training.length(objective.windows)
        self._curve: list[dict[str, float]] = []
        if self._state_path.exists():
            self._restore()

    @property
    def seconds(self) -> float:
        """Spent on updates, over all resumptions."""
        return self._curve[-1]["seconds"] if self._curve else 0.0

    def fit(self, progress: bool = True) -> None:
        objective, saved_at = self._objective, time.monotonic()
        done = int(self._curve[-1]["update"]) if self._curve else 0
        objective.module.train()
        if objective.recordable and self._weights[0].is_cuda and done < self._total:
            example = objective.fetch(np.random.default_rng(0))
            self._gradients = RecordedGradients(self._gradients, example)
        with progress_bar(self._total, objective.name, "update", done=done, show=progress) as bar:
            for first in range(done, self._total, BLOCK):
                updates = range(first, min(first + BLOCK, self._total))
                self._curve.append(self._block(updates))
                bar.set_postfix(loss=self._curve[-1]["loss"], refresh=False)
                bar.update(len(updates))
                if updates.stop == self._total or time.monotonic() - saved_at > SAVE_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
        if objective.training.average:
            with torch.no_grad():
                torch._foreach_copy_(self._weights, self._averages)
        objective.module.eval()

    def _block(self, updates: range) -> dict[str, float]:
        objective, training = self._objective, self._objective.training
        rng = np.random.default_rng([self._seed, updates.start, *objective.name.encode()])
        torch.manual_seed(int(rng.integers(2**63)))
        began = time.perf_counter()
        sums: dict[str, Any] = {}
        fetch_seconds = self._curve[-1]["fetch_seconds"] if self._curve else 0.0
        for update in updates:
            fetch_began = time.perf_counter()
            batch = objective.fetch(rng)
            fetch_seconds += time.perf_counter() - fetch_began
            losses = self._gradients(*batch)
            self._optimiser.param_groups[0]["lr"] = training.rate(update, self._total)
            self._optimiser.step()
            objective.after_update()
            with torch.no_grad():
                sums = {name: sums.get(name, 0) + loss for name, loss in losses.items()}
                if training.average:
                    # Early on, the average must not cling to the random initial weights.
                    decay = min(training.average, (update + 1) / (update + 10))
                    torch._foreach_lerp_(self._averages, self._weights, 1 - decay)
        means = {name: float(total) / len(updates) for name, total in sums.items()}
        if not math.isfinite(means["loss"]):
            raise InputError(
                f"The {objective.name}'s loss is no longer finite at update {updates.stop}. "
                "Lower its learning rate, and train into a new folder."
            )
        seconds = self.seconds + time.perf_counter() - began
        return {"update": updates.stop, "seconds": seconds, "fetch_seconds": fetch_seconds} | means

    def _save(self) -> None:
        arrays: dict[str, np.ndarray] = {}
        for index, (weight, average) in enumerate(zip(self._weights, self._averages, strict=True)):
            parts = {"weight": weight, "average": average} | self._optimiser.state[weight]
            arrays |= {f"{index}/{name}": part.numpy(force=True) for name, part in parts.items()}
        write_arrays(self._state_path, arrays, {"curve": json.dumps(self._curve)})
        with atomic_path(self._curve_path) as temporary:
            table = [list(line.values()) for line in self._curve]
            np.savetxt(temporary, table, "%.8g", ",", header=",".join(self._curve[0]), comments="")

    @torch.no_grad()
    def _restore(self) -> None:
        if (saved := read_arrays(self._state_path)) is None:
            print(f"{self._state_path} is damaged, so that stage starts again.", file=sys.stderr)
            return
        arrays, metadata = saved
        self._curve = json.loads(metadata["curve"])
        moments: dict[int, dict[str, Tensor]] = {}
        for key, array in arrays.items():
            place, name = key.split("/")
            moments.setdefault(int(place), {})[name] = torch.tensor(array)
        for index, weight in enumerate(self._weights):
            weight.copy_(moments[index].pop("weight"))
            self._averages[index].copy_(moments[index].pop("average"))
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
