"""What every method of `dadp-bench train` has: presets, and checkpoints that it saves and loads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from dadp_bench.kit.device import checked_device
from dadp_bench.kit.model import Model
from dadp_bench.kit.windows import Scaling
from dadp_bench.plumbing.errors import InputError, UnsupportedTaskError
from dadp_bench.plumbing.settings import Settings, load_preset, parse_settings
from dadp_bench.portable.checkpoints import (
    Manifest,
    load_checkpoint,
    read_manifest,
    save_checkpoint,
)
from dadp_bench.protocol.agent import TaskInfo

ConfigT = TypeVar("ConfigT", bound=Settings)
ModelT = TypeVar("ModelT", bound=Model)


@dataclass(frozen=True)
class Stored(Generic[ConfigT, ModelT]):
    name: str
    folder: Path
    """Holds `presets.yaml`, and the shipped checkpoints under `weights/`."""
    config: type[ConfigT]
    build: Callable[[ConfigT, TaskInfo, Scaling], ModelT]
    reads_parameters: Callable[[ConfigT], bool] = field(default=lambda config: False, kw_only=True)
    """Whether training reads the bodies' parameters, which an entry must declare."""

    def preset(self, name: str, task: str, overrides: Any) -> ConfigT:
        return load_preset(
            self.config, self.folder / "presets.yaml", name, task, _one_length(overrides)
        )

    def _is_finished(self, out: Path, task: TaskInfo) -> bool:
        with suppress(InputError):
            return bool(load_checkpoint(out, self.name, task.name))
        return False

    def _save(
        self, out: Path, model: ModelT, config: ConfigT, seconds: float, **facts: Any
    ) -> None:
        manifest = Manifest(**facts, config=config.model_dump(), train_seconds=round(seconds, 1))
        weights = {name: value.cpu().numpy() for name, value in model.state_dict().items()}
        save_checkpoint(out, manifest, weights, float16=True)

    def shipped(self, task: TaskInfo, kind: str | None = None) -> Path:
        """The shipped checkpoint: by default that of the task's main kind of data."""
        own = self.folder / "weights" / task.name.lower()
        if kind and not (own.exists() and f"/{kind}-" in read_manifest(own).dataset):
            own = own.with_name(f"{own.name}-{kind}")
        if not own.exists():
            raise UnsupportedTaskError(
                f"No {self.name} checkpoint {f'of {kind} data ' if kind else ''}is shipped for "
                f"{task.name}. Make one with `dadp-bench train`, and score it with "
                f"--agent {self.name} --checkpoint."
            )
        return own

    def load(
        self, task: TaskInfo, checkpoint: Path | None, device: str
    ) -> tuple[ModelT, dict[str, Any]]:
        """The model in `checkpoint`, or else the shipped one, and its settings."""
        folder = checkpoint or self.shipped(task)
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
