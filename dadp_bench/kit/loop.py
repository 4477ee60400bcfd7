"""The frame of a training loop: progress, curves, validation, and exact resumption."""

import inspect
import json
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dadp_bench.kit.curve import Board, Line, write_curve
from dadp_bench.kit.schedules import Schedule
from dadp_bench.kit.stopping import left_on_purpose
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import read_arrays, write_arrays
from dadp_bench.plumbing.progress import progress_bar

BLOCK = 100
"""Updates between lines of the curve. Generators are reseeded at each, so resuming is exact."""
SAVE_SECONDS = 30


def as_array(value: Any) -> np.ndarray:
    """NumPy has no bfloat16, and float32 holds it exactly."""
    tensor = torch.as_tensor(value)
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)


class Loop:
    """`for update in Loop(...)` counts the updates that are still to do. The body is yours.

    Draw batches with `rng` or torch's generator, and give losses to `log`. When the loop ends,
    by `break` too, the module holds the weights to keep. A torch scheduler resumes with it.

    Args:
        module: Its weights and buffers are saved, with the optimiser's state.
        optimiser: Of the module's weights.
        updates: In all, over every resumption.
        folder: For the state and the curve. The same call resumes from there.
        seed: Of `rng` and torch's generator.
        name: Of the files, so that several stages can share a folder.
        validate: Gives a score, for the curve's column `val`. See `validator`.
        validate_every: In updates, rounded up to a block. The last update is validated too.
        keep_best: Whether to end with the weights that validated best, instead of the last.
        block: The updates in a line of the curve, and the least between two saves.
        average: The decay of a running average that is validated and kept in the weights' place.
        tensorboard: Whether to write the curve for TensorBoard too.
        progress: Whether to show a progress bar.
    """

    rng: np.random.Generator

    def __init__(
        self,
        module: nn.Module,
        optimiser: torch.optim.Optimizer,
        updates: int,
        folder: str | Path,
        seed: int = 0,
        *,
        name: str = "policy",
        validate: Callable[[], float] | None = None,
        validate_every: int = 1000,
        keep_best: bool = True,
        block: int = BLOCK,
        average: float = 0,
        tensorboard: bool = False,
        progress: bool = True,
    ) -> None:
        if min(updates, validate_every, block) < 1:
            raise InputError("updates, validate_every and block must be at least 1.")
        self._module, self._optimiser, self.updates = module, optimiser, int(updates)
        self._folder, self._seed, self._name = Path(folder), seed, name
        self._validate, self._validate_every, self._keep_best = validate, validate_every, keep_best
        self._average, self._tensorboard, self._progress = average, tensorboard, progress
        self._block_size = block
        self._path = self._folder / f"{name}.state.safetensors"
        self._weights: list[Tensor] = list(module.parameters())
        self._averages = [weight.detach().clone() for weight in self._weights]
        self._best: dict[str, Tensor] = {}
        self._sums: dict[str, tuple[Any, int]] = {}
        self.curve: list[Line] = []
        self.totals: Line = {}
        """Running figures of your own, which each line of the curve repeats."""
        self.has_ended = False
        self._saved_schedule: str | None = None
        if self._path.exists():
            self._restore()

    @property
    def done(self) -> int:
        return int(self.curve[-1]["update"]) if self.curve else 0

    @property
    def seconds(self) -> float:
        """Spent on updates, over all resumptions."""
        return self.curve[-1]["seconds"] if self.curve else 0.0

    @torch.no_grad()
    def log(self, **values: Tensor | float) -> None:
        """The curve gets each one's mean over a block. A GPU is not waited for."""
        for name, value in values.items():
            total, count = self._sums.get(name, (0, 0))
            self._sums[name] = total + value, count + 1

    def __iter__(self) -> Iterator[int]:
        self._module.train()
        self._schedule, self.has_ended, update = Schedule(self._optimiser), False, -1
        if self.curve and self._saved_schedule != "":
            self._schedule.restore(self._saved_schedule, self._path)
        self._saved_schedule = ""  # From here on, the live one is current.
        try:
            for update in self._updates():
                yield update
        except GeneratorExit:
            if update == self.updates - 1 or left_on_purpose(inspect.currentframe()):
                self.stop()
            raise
        self.stop()

    def stop(self) -> None:
        """End here, with the weights to keep in the module."""
        if not self.has_ended:
            self._swap_averages()
            if self._best:
                self._module.load_state_dict(self._best)
            self._module.eval()
            self.has_ended = True

    def _updates(self) -> Iterator[int]:
        with ExitStack() as stack:
            board = None
            if self._tensorboard:
                board = stack.enter_context(closing(Board(self._folder, self._name, self.done)))
            bar = progress_bar(
                self.updates, self._name, "update", done=self.done, show=self._progress
            )
            stack.enter_context(bar)
            saved_at = time.monotonic()
            for first in range(self.done, self.updates, self._block_size):
                block = range(first, min(first + self._block_size, self.updates))
                yield from self._block(block)
                self._validate_after(block)
                if board:
                    board.add(self.curve[-1])
                shown = {
                    key: self.curve[-1][key] for key in ("loss", "val") if key in self.curve[-1]
                }
                bar.set_postfix(shown, refresh=False)
                bar.update(len(block))
                if block.stop == self.updates or time.monotonic() - saved_at > SAVE_SECONDS:
                    self._save()
                    saved_at = time.monotonic()

    def _block(self, updates: range) -> Iterator[int]:
        self.rng = np.random.default_rng([self._seed, updates.start, *self._name.encode()])
        torch.manual_seed(int(self.rng.integers(2**63)))
        began, self._sums = time.perf_counter(), {}
        for update in updates:
            yield update
            if self._average:
                # Early on, the average must not cling to the random initial weights.
                decay = min(self._average, (update + 1) / (update + 10))
                with torch.no_grad():
                    torch._foreach_lerp_(self._averages, self._weights, 1 - decay)
        means = {name: float(total) / count for name, (total, count) in self._sums.items()}
        if not math.isfinite(means.get("loss", 0)):
            raise InputError(
                f"The {self._name}'s loss is no longer finite at update {updates.stop}. "
                "Lower its learning rate, and train into a new folder."
            )
        seconds = self.seconds + time.perf_counter() - began
        self.curve.append({"update": updates.stop, "seconds": seconds} | self.totals | means)

    def _validate_after(self, block: range) -> None:
        due = block.stop // self._validate_every > block.start // self._validate_every
        if self._validate and (due or block.stop == self.updates):
            self._swap_averages()
            best = max(line.get("val", -math.inf) for line in self.curve)
            self.curve[-1]["val"] = score = self._validate()
            if self._keep_best and score > best:
                self._best = {key: one.clone() for key, one in self._module.state_dict().items()}
            self._swap_averages()

    @torch.no_grad()
    def _swap_averages(self) -> None:
        if not self._average:
            return
        for weight, average in zip(self._weights, self._averages, strict=True):
            last = weight.clone()
            weight.copy_(average)
            average.copy_(last)

    def _save(self) -> None:
        groups: dict[object, dict[str, Any]] = {
            index: {"weight": weight, "average": average} | self._optimiser.state.get(weight, {})
            for index, (weight, average) in enumerate(
                zip(self._weights, self._averages, strict=True)
            )
        }
        groups |= {"buffers": dict(self._module.named_buffers()), "best": self._best}
        arrays = {
            f"{group}/{name}": as_array(part)
            for group, parts in groups.items()
            for name, part in parts.items()
            if part is not None
        }
        write_arrays(
            self._path,
            arrays,
            {"curve": json.dumps(self.curve), "schedule": self._schedule.to_json()},
        )
        write_curve(self._folder / f"{self._name}.csv", self.curve)

    @torch.no_grad()
    def _restore(self) -> None:
        if (saved := read_arrays(self._path)) is None:
            print(f"{self._path} is damaged, so that stage starts again.", file=sys.stderr)
            return
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, array in saved[0].items():
            group, name = key.split("/", 1)
            groups[group][name] = torch.tensor(array)
        buffers, self._best = groups.pop("buffers", {}), groups.pop("best", {})
        shapes = {index: parts["weight"].shape for index, parts in groups.items()}
        if shapes != {str(index): weight.shape for index, weight in enumerate(self._weights)}:
            raise InputError(
                f"{self._path} is the state of another network. Choose another folder."
            )
        self.curve, moments = json.loads(saved[1]["curve"]), {}
        self._saved_schedule = saved[1].get("schedule")
        for name, buffer in self._module.named_buffers():
            buffer.copy_(buffers.get(name, buffer))
        for index, weight in enumerate(self._weights):
            moments[weight] = parts = groups[str(index)]
            weight.copy_(parts.pop("weight"))
            self._averages[index].copy_(parts.pop("average"))
        own = [weight for group in self._optimiser.param_groups for weight in group["params"]]
        if any(weight not in moments for weight in own):
            raise InputError(
                "The optimiser has weights that the module lacks, and they were not saved."
            )
        state = {place: moments[weight] for place, weight in enumerate(own) if moments[weight]}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
