"""A method of `dadp-bench train` that learns from a dataset."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel

from dadp_bench.datasets.flat import FlatDataset
from dadp_bench.kit.device import checked_device
from dadp_bench.kit.lifecycle import Begun, Trainable
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.run import Run
from dadp_bench.kit.trainer import Objective, Trainer
from dadp_bench.kit.validation import validator
from dadp_bench.kit.windows import Scaling, Windows, with_last_rewards
from dadp_bench.protocol.agent import Agent, TaskInfo
from dadp_bench.runs.request import TrainRequest


@dataclass(frozen=True)
class Method[ConfigT: BaseModel, ModelT: Model](Trainable[ConfigT, ModelT]):
    """A trainer for the entry-point group `dadp_bench.trainers`, with presets and stages."""

    objectives: Callable[[ModelT, Windows], Iterator[Objective]]
    """The stages of training. Each is fitted before the next is asked for."""
    agent: Callable[..., Agent] = ModelAgent
    """From the model: for validation, of the stage named "policy"."""
    dataset_kind: str | None = field(default=None, kw_only=True)
    """What it trains on by default, where a task has that kind. Otherwise, the task's main kind."""

    def _begin(self, request: TrainRequest, config: ConfigT) -> Begun:
        data, task, facts = request.load()
        declared = type(config).model_fields
        if "clean_actions" in declared.keys() - config.model_fields_set:
            wanted = declared["clean_actions"].default and data.expert_actions is not None
            config = config.model_copy(update={"clean_actions": data.has_mistakes or wanted})
        clean = dict(config)["clean_actions"] if "clean_actions" in declared else self._cleans(data)
        if self._reads_rewards(config, task):
            data = with_last_rewards(data)
        device = checked_device(request.device)
        windows = Windows(data, getattr(config, "history", 0), device, clean, task)
        torch.manual_seed(request.seed)
        model = self.build(config, task, windows.scaling).to(device)
        shapes = str([(name, value.shape) for name, value in model.state_dict().items()])
        network = hashlib.sha256(shapes.encode()).hexdigest()
        run = Run(task, request.seed, request.out, windows, model)
        return Begun(run, config, facts, {"dataset content": windows.digest(), "network": network})

    def _cleans(self, data: FlatDataset) -> bool:
        """Whether to imitate the expert's recorded actions, if the settings have no say."""
        return False

    def _reads_rewards(self, config: ConfigT, task: TaskInfo) -> bool:
        """Only a built model says, and what it says sets the size that it is built for."""
        size = task.observation_space.shape[0]
        neutral = Scaling(np.zeros(size, np.float32), *np.ones((2, size), np.float32))
        return self.build(config, task, neutral).reads_rewards

    def _train(self, begun: Begun, request: TrainRequest) -> None:
        run, stages = begun.run, []
        for objective in self.objectives(run.model, run.windows):
            stages.append(objective.name)
            options: dict[str, Any] = {"tensorboard": request.tensorboard, "keep_best": False}
            if request.validate_every and objective.name == "policy":
                options["validate"] = validator(self.agent(run.model), run.task)
                options["validate_every"] = request.validate_every
            trainer = Trainer(objective, run.folder, run.seed, **options)
            run.loops.append(trainer.loop)
            trainer.fit()
        if request.validate_every and "policy" not in stages:  # Stages are known only as they run.
            print(
                "No curve has scores on Val, since no stage of this training is named policy. "
                "Score the finished run with `dadp-bench eval --split Val`.",
                file=sys.stderr,
            )
