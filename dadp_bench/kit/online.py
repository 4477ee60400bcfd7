"""A method of `dadp-bench train` that learns in the simulator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import torch
from pydantic import BaseModel
from torch import nn

from dadp_bench.core.registry import get_task
from dadp_bench.core.variant import SIMULATOR
from dadp_bench.kit.arena import Arena
from dadp_bench.kit.lifecycle import Begun, Trainable
from dadp_bench.kit.loop import Loop
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.validation import tuning_split
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.starts import derive_seed
from dadp_bench.runs.evaluate import evaluate
from dadp_bench.runs.request import TrainRequest

SELECTION_SEED = 1
"""Of the starts that a run selects its weights on. Entries are scored on those of 0."""


@dataclass
class OnlineRun:
    """One run's stages. It keeps count of their steps, bodies and time."""

    request: TrainRequest
    steps: int = 0
    seconds: float = 0
    splits: set[str] = field(default_factory=set)
    model: Any = field(default=None, init=False)
    loops: list[Loop] = field(default_factory=list, init=False)

    def arena(self, label: str, slots: int, **options: Any) -> Arena:
        """Outside `rounds`, add its `steps` to the run's yourself."""
        request = self.request
        arena = Arena(request.task, slots, derive_seed(request.seed, label), **options)
        self.splits |= arena.splits
        return arena

    def loop(
        self,
        name: str,
        module: nn.Module,
        optimiser: torch.optim.Optimizer,
        rounds: int,
        **options: Any,
    ) -> Loop:
        """A `Loop` whose every update is a round of steps, and of learning from them."""
        request = self.request
        options |= {"name": name, "block": 1, "tensorboard": request.tensorboard}
        self.loops.append(Loop(module, optimiser, rounds, request.out, request.seed, **options))
        return self.loops[-1]

    def rounds(self, loop: Loop, arena: Arena) -> Iterator[int]:
        """Those still to do. A resumed run goes on from its weights, with new episodes."""
        earlier = int(loop.curve[-1]["steps"]) if loop.curve else 0
        try:
            for number in loop:
                yield number
                loop.totals["steps"] = earlier + arena.steps
        finally:  # After `break` too.
            self.steps += earlier + arena.steps
            self.seconds += loop.seconds

    def score(self, model: Model | Agent) -> float:
        """The mean of its scores on `IID` and `Val`, to select weights by."""
        task = self.request.task
        splits = get_task(task.name).training.name, tuning_split(task)
        agent = ModelAgent(model) if isinstance(model, Model) else model
        result = evaluate(agent, task, splits, seed=SELECTION_SEED, progress=False)
        return fmean(score.headline for score in result.scores)


@dataclass(frozen=True)
class OnlineMethod[ConfigT: BaseModel, ModelT: Model](Trainable[ConfigT, ModelT]):
    """A trainer for the entry-point group `dadp_bench.trainers` that needs no dataset."""

    fit: Callable[[ConfigT, OnlineRun], ModelT]
    online = True

    def _begin(self, request: TrainRequest, config: ConfigT) -> Begun:
        if request.domains is not None or request.validate_every:
            raise InputError(
                f"{self.name} trains on all training bodies, and validates as its preset says. "
                "Drop --domains and --validate-every."
            )
        tuning_split(request.task)
        facts = {"task": request.task.name, "train_seed": request.seed, "dataset": SIMULATOR}
        return Begun(OnlineRun(request), config, facts)

    def _train(self, begun: Begun, request: TrainRequest) -> None:
        begun.run.model = self.fit(begun.config, begun.run)

    def _outcome(self, begun: Begun) -> dict[str, Any]:
        used = {"simulator_steps": begun.run.steps, "simulator_splits": sorted(begun.run.splits)}
        return super()._outcome(begun) | used
