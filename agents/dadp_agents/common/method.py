"""What training and loading have in common for every reference agent."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from dadp_agents.common.device import checked_device
from dadp_agents.common.loop import Objective, Trainer
from dadp_agents.common.model import Model
from dadp_agents.common.runs import claim_folder
from dadp_agents.common.windows import Scaling, Windows
from dadp_bench import (
    InputError,
    Manifest,
    Settings,
    TaskInfo,
    TrainRequest,
    UnsupportedTaskError,
    exclusive,
    load_checkpoint,
    load_dataset,
    load_preset,
    parse_settings,
    save_checkpoint,
)

ConfigT = TypeVar("ConfigT", bound=Settings)
ModelT = TypeVar("ModelT", bound=Model)


@dataclass(frozen=True)
class Method(Generic[ConfigT, ModelT]):
    name: str
    folder: Path
    """Holds `presets.yaml`, and the shipped checkpoints under `weights/`."""
    config: type[ConfigT]
    build: Callable[[ConfigT, TaskInfo, Scaling], ModelT]
    objectives: Callable[[ModelT, Windows], Iterator[Objective]]
    """The stages of training. Each is fitted before the next is asked for."""

    def preset(self, name: str, task: str, overrides: Any) -> ConfigT:
        return load_preset(self.config, self.folder / "presets.yaml", name, task, overrides)

    def train(self, request: TrainRequest) -> None:
        task, out = request.task, request.out
        config = self.preset(request.preset, task.name, request.overrides)
        device = checked_device(request.device)
        identity = {
            "agent": self.name,
            "task": task.name,
            "train_seed": request.seed,
            "preset": request.preset.strip().lower(),
            "dataset": request.dataset,
            "config": config.model_dump(),
        }
        with exclusive(out):
            history, clean = getattr(config, "history", 0), getattr(config, "clean_actions", False)
            windows = Windows(load_dataset(request.dataset, task=task.name), history, device, clean)
            claim_folder(out, identity | {"data": windows.digest()})
            torch.manual_seed(request.seed)
            model = self.build(config, task, windows.scaling).to(device)
            seconds, began = 0.0, time.perf_counter()
            for objective in self.objectives(model, windows):
                seconds += time.perf_counter() - began  # Preparing the stage counts too.
                trainer = Trainer(objective, out, request.seed)
                trainer.fit()
                seconds, began = seconds + trainer.seconds, time.perf_counter()
            manifest = Manifest.model_validate(identity | {"train_seconds": round(seconds, 1)})
            weights = {name: value.cpu().numpy() for name, value in model.state_dict().items()}
            save_checkpoint(out, manifest, weights)

    def load(
        self, task: TaskInfo, checkpoint: Path | None, device: str
    ) -> tuple[ModelT, dict[str, Any]]:
        """The model in `checkpoint`, or else the shipped one, and its settings."""
        folder = checkpoint or self.folder / "weights" / task.name.lower()
        if checkpoint is None and not folder.exists():
            raise UnsupportedTaskError(
                f"No {self.name} checkpoint is shipped for {task.name}. Make one with "
                "`dadp-bench train`, and give it with --checkpoint."
            )
        manifest, weights = load_checkpoint(folder, self.name, task.name)
        config = parse_settings(self.config, manifest.config, f"the checkpoint {folder}")
        try:
            model = self.build(config, task, Scaling(*(weights[name] for name in Scaling._fields)))
            model.load_state_dict({key: torch.from_numpy(value) for key, value in weights.items()})
        except (KeyError, RuntimeError):
            raise InputError(
                f"The weights in {folder} do not fit its settings. Restore its checkpoint.json."
            ) from None
        return model.to(checked_device(device)), manifest.model_dump(exclude={"format"})
