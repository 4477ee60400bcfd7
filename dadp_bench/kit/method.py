"""A method of `dadp-bench train` that learns from a dataset."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch

from dadp_bench.kit.device import checked_device
from dadp_bench.kit.folder import claim_folder
from dadp_bench.kit.model import ModelAgent
from dadp_bench.kit.stored import ConfigT, ModelT, Stored
from dadp_bench.kit.trainer import Objective, Trainer
from dadp_bench.kit.validation import tuning_split, validator
from dadp_bench.kit.windows import Windows, with_last_rewards
from dadp_bench.plumbing.files import exclusive
from dadp_bench.protocol.agent import Agent
from dadp_bench.runs.request import TrainRequest


@dataclass(frozen=True)
class Method(Stored[ConfigT, ModelT]):
    """A trainer for the entry-point group `dadp_bench.trainers`, with presets and stages."""

    objectives: Callable[[ModelT, Windows], Iterator[Objective]]
    """The stages of training. Each is fitted before the next is asked for."""
    agent: Callable[[ModelT], Agent] = ModelAgent
    """For validation, of the stage named "policy"."""

    def __call__(self, request: TrainRequest) -> None:
        """Train, or resume training. A finished run is left as it is."""
        config = self.preset(request.preset, request.task.name, request.overrides)
        device, out = checked_device(request.device), request.out
        if request.validate_every:
            tuning_split(request.task)
        with exclusive(out):
            data, task, record = request.load()
            if data.has_mistakes and "clean_actions" in {*dict(config)} - config.model_fields_set:
                config = config.model_copy(update={"clean_actions": True})
            if getattr(config, "reads_rewards", False):
                data = with_last_rewards(data)
            history, clean = getattr(config, "history", 0), getattr(config, "clean_actions", False)
            windows = Windows(data, history, device, clean, task)
            del data  # `windows` has its own copy.
            identity = {"agent": self.name, "preset": request.preset.strip().lower(), **record}
            claim_folder(out, identity | {"data": windows.digest()}, config)
            if self._is_finished(out, task):
                return
            torch.manual_seed(request.seed)
            model = self.build(config, task, windows.scaling).to(device)
            seconds, began = 0.0, time.perf_counter()
            for objective in self.objectives(model, windows):
                seconds += time.perf_counter() - began  # Preparing the stage counts too.
                options: dict[str, Any] = {"tensorboard": request.tensorboard, "keep_best": False}
                if request.validate_every and objective.name == "policy":
                    options["validate"] = validator(self.agent(model), task)
                    options["validate_every"] = request.validate_every
                trainer = Trainer(objective, out, request.seed, **options)
                trainer.fit()
                seconds, began = seconds + trainer.loop.seconds, time.perf_counter()
            self._save(out, model, config, seconds, **identity)
