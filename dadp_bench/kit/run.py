"""One method's training on one task, with one seed."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from dadp_bench.kit.loop import Loop
from dadp_bench.kit.model import ModelAgent
from dadp_bench.kit.sampler import Batch, Sampler
from dadp_bench.kit.validation import validator
from dadp_bench.kit.windows import Windows
from dadp_bench.protocol.agent import TaskInfo


@dataclass
class Run:
    """One task and training seed. Train its `model` on its `windows`."""

    task: TaskInfo
    seed: int
    folder: Path
    windows: Windows
    model: Any
    loops: list[Loop] = field(default_factory=list)

    def loop(
        self,
        optimiser: torch.optim.Optimizer,
        updates: int,
        validate_every: int | None = None,
        **options: Any,
    ) -> Loop:
        """A `Loop` for the model. With `validate_every`, it keeps what scores best on `Val`."""
        if validate_every:
            options["validate"] = validator(ModelAgent(self.model), self.task)
            options["validate_every"] = validate_every
        options.setdefault("name", f"policy-{len(self.loops) + 1}" if self.loops else "policy")
        self.loops.append(Loop(self.model, optimiser, updates, self.folder, self.seed, **options))
        return self.loops[-1]

    def batches(
        self,
        optimiser: torch.optim.Optimizer,
        updates: int,
        size: int = 256,
        steps: int = 1,
        opening_share: float = 0,
        **options: Any,
    ) -> Batches:
        """A batch for each update of `loop`, with the gradients cleared."""
        sampler, loop = Sampler(self.windows, steps=steps), self.loop(optimiser, updates, **options)

        def draw() -> Iterator[Batch]:
            for _ in loop:
                optimiser.zero_grad()
                yield sampler.batch(size, loop.rng, opening_share)

        return Batches(draw)

    def log(self, **values: torch.Tensor | float) -> None:
        self.loops[-1].log(**values)

    def stop(self) -> None:
        """End the last loop where it is, as `break` does."""
        self.loops[-1].stop()


class Batches:
    """Each `for` gets a generator of its own, so that `break` ends the loop at once."""

    def __init__(self, draw: Any) -> None:
        self._draw, self._by_hand = draw, draw()

    def __iter__(self) -> Iterator[Batch]:
        is_begun = inspect.getgeneratorstate(self._by_hand) != inspect.GEN_CREATED
        return self._by_hand if is_begun else self._draw()

    def __next__(self) -> Batch:
        return next(self._by_hand)
