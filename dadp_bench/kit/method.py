"""What training and loading have in common for agents of `dadp-bench train`."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from dadp_bench.checkpoints import Manifest, load_checkpoint, save_checkpoint
from dadp_bench.errors import InputError, UnsupportedTaskError
from dadp_bench.files import exclusive
from dadp_bench.kit.device import checked_device
from dadp_bench.kit.folder import claim_folder
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.trainer import Objective, Trainer
from dadp_bench.kit.validation import tuning_split, validator
from dadp_bench.kit.windows import Scaling, Windows
from dadp_bench.protocol.agent import Agent, TaskInfo
from dadp_bench.runs.request import TrainRequest
from dadp_bench.settings import Settings, load_preset, parse_settings

ConfigT = TypeVar("ConfigT", bound=Settings)
ModelT = TypeVar("ModelT", bound=Model)


@dataclass(frozen=True)
class Method(Generic[ConfigT, ModelT]):
    """A trainer for the entry-point group `dadp_bench.trainers`, with presets and stages."""

    name: str
    folder: Path
    """Holds `presets.yaml`, and the shipped checkpoints under `weights/`."""
    config: type[ConfigT]
    build: Callable[[ConfigT, TaskInfo, Scaling], ModelT]
    objectives: Callable[[ModelT, Windows], Iterator[Objective]]
    """The stages of training. Each is fitted before the next is asked for."""
    reads_parameters: Callable[[ConfigT], bool] = lambda config: False
    """Whether training reads the bodies' parameters, which an entry must declare."""
    agent: Callable[[ModelT], Agent] = ModelAgent
    """For validation, of the stage named "policy"."""

    def preset(self, name: str, task: str, overrides: Any) -> ConfigT:
        return load_preset(
            self.config, self.folder / "presets.yaml", name, task, _one_length(overrides)
        )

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
            history, clean = getattr(config, "history", 0), getattr(config, "clean_actions", False)
            windows = Windows(data, history, device, clean, task)
            del data  # `windows` has its own copy.
            identity = {"agent": self.name, "preset": request.preset.strip().lower(), **record}
            claim_folder(out, identity | {"data": windows.digest()}, config)
            with suppress(InputError):
                load_checkpoint(out, self.name, task.name)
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
            manifest = Manifest(
                **identity, config=config.model_dump(), train_seconds=round(seconds, 1)
            )
            weights = {name: value.cpu().numpy() for name, value in model.state_dict().items()}
            save_checkpoint(out, manifest, weights, float16=True)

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
        task = task.with_shifts(manifest.shifts)
        config = parse_settings(self.config, manifest.config, f"the checkpoint {folder}")
        try:
            model = self.build(config, task, Scaling(*(weights[name] for name in Scaling._fields)))
            model.load_state_dict({key: torch.from_numpy(value) for key, value in weights.items()})
        except (KeyError, RuntimeError):
            raise InputError(
                f"The weights in {folder} do not fit its settings. Restore its checkpoint.json."
            ) from None
        settings = manifest.describe() | {"reads_parameters": self.reads_parameters(config)}
        return model.to(checked_device(device)).eval().requires_grad_(False), settings


def _one_length(overrides: Any) -> Any:
    """A training's length is `updates` or `epochs`. The one that is set replaces the other."""
    if not isinstance(overrides, Mapping):
        return overrides
    own = {str(key).strip().lower(): _one_length(value) for key, value in overrides.items()}
    if "epochs" in own and "updates" in own:
        raise InputError("Set either `epochs` or `updates` of a training, not both.")
    return own | ({"updates": None} if "epochs" in own else {})
