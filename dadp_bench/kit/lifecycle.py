"""The one way in which a run is begun, resumed, judged finished, saved and loaded."""

import hashlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import BaseModel

from dadp_bench.core.variant import Variant
from dadp_bench.kit.device import checked_device
from dadp_bench.kit.folder import claim_folder
from dadp_bench.kit.loop import as_array
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.validation import tuning_split
from dadp_bench.kit.windows import Scaling
from dadp_bench.players.shipped import shipped_checkpoint
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import exclusive
from dadp_bench.plumbing.settings import load_preset, parse_settings
from dadp_bench.portable.checkpoints import Manifest, load_checkpoint, save_checkpoint
from dadp_bench.protocol.agent import Agent, TaskInfo
from dadp_bench.runs.request import TrainRequest


@dataclass
class Begun:
    """A run that is ready to train."""

    run: Any
    """A `Run` or an `OnlineRun`: it has a `model`, once that is built, and its `loops`."""
    config: Any
    facts: dict[str, Any]
    """For the manifest. A folder that holds a run with others is refused."""
    checksums: dict[str, str] = field(default_factory=dict)
    """Likewise, but for the folder alone."""


@dataclass(frozen=True)
class Trainable[ConfigT: BaseModel, ModelT: Model]:
    """A subclass says how a run begins and trains."""

    name: str
    folder: Path
    """Holds `presets.yaml`, and the shipped checkpoints under `weights/`."""
    config: type[ConfigT]
    build: Callable[[ConfigT, TaskInfo, Scaling], ModelT]
    reads_parameters: Callable[[ConfigT], bool] = field(default=lambda config: False, kw_only=True)
    """Whether training reads the bodies' parameters, which an entry must declare."""
    usual_preset: Callable[[TaskInfo], str] = field(default=lambda task: "compact", kw_only=True)
    """What `train` takes if it is given none."""
    _rounds_weights: ClassVar[bool] = True

    def __call__(self, request: TrainRequest) -> None:
        """Train, or resume training. A finished run is left as it is."""
        config = self.preset(request.preset, request.task.name, request.overrides)
        with self._opened(request, config) as begun:
            if begun:
                self._train(begun, request)
        if not self._is_finished(request.out, request.task):
            raise InputError(f"{self.name} did not finish training, so it has no checkpoint.")

    def preset(self, name: str, task: str, overrides: Any) -> ConfigT:
        path = self.folder / "presets.yaml"
        return load_preset(self.config, path, name, task, one_length(overrides))  # type: ignore[type-var]

    def as_method(self, name: str) -> Self:
        """Under the `module:name` by which it was found, so that its checkpoints find it again."""
        return replace(self, name=name) if ":" in name else self

    def _begin(self, request: TrainRequest, config: ConfigT) -> Begun:
        raise NotImplementedError

    def _train(self, begun: Begun, request: TrainRequest) -> None:
        raise NotImplementedError

    def _outcome(self, begun: Begun) -> dict[str, Any]:
        """What the manifest records of the training itself."""
        return {"reads_parameters": self.reads_parameters(begun.config)}

    @contextmanager
    def _opened(self, request: TrainRequest, config: ConfigT) -> Iterator[Begun | None]:
        """None for a finished run. Any other is saved when the block ends, if it was trained."""
        checked_device(request.device)
        if request.validate_every:
            tuning_split(request.task)
        with exclusive(request.out):
            torch.manual_seed(request.seed)
            begun = self._begin(request, config)
            names = {"agent": self.name, "preset": request.preset.strip().lower()}
            claim_folder(request.out, names | begun.facts, begun.config, begun.checksums)
            if self._is_finished(request.out, request.task):
                yield None
                return
            run, began = begun.run, time.perf_counter()
            untrained, earlier = _digest(run.model), _loop_seconds(request.out)
            yield begun
            if cause := _unfinished(run, untrained):
                print(f"{request.out} is not finished: {cause}", file=sys.stderr)
                return
            seconds = earlier + time.perf_counter() - began
            facts: dict[str, Any] = names | begun.facts | self._outcome(begun)
            manifest = Manifest(
                **facts, config=begun.config.model_dump(), train_seconds=round(seconds, 1)
            )
            weights = {name: as_array(value) for name, value in run.model.state_dict().items()}
            # Buffers hold statistics in the data's own units, which float16 cannot.
            exact = weights.keys() - dict(run.model.named_parameters(remove_duplicate=False)).keys()
            save_checkpoint(
                request.out, manifest, weights, float16=self._rounds_weights, exact=exact
            )

    def _is_finished(self, out: Path, task: TaskInfo) -> bool:
        with suppress(InputError):
            return bool(load_checkpoint(out, self.name, task.name))
        return False

    def load(
        self, task: TaskInfo, checkpoint: Path | None, device: str
    ) -> tuple[ModelT, dict[str, Any]]:
        """The model in `checkpoint`, or else the shipped one, and its settings."""
        folder = checkpoint or shipped_checkpoint(self.folder, Variant(self.name), task.name)
        manifest, weights = load_checkpoint(folder, self.name, task.name)
        task = task.with_shifts(manifest.shifts)
        config = parse_settings(self.config, manifest.config, f"the checkpoint {folder}")  # type: ignore[type-var]
        try:
            model = self.build(config, task, Scaling(*(weights[name] for name in Scaling._fields)))
            model.load_state_dict({key: torch.from_numpy(value) for key, value in weights.items()})
        except KeyError, RuntimeError:
            raise InputError(
                f"The weights in {folder} do not fit its settings, or the network that the code "
                "builds now. Restore its checkpoint.json, or that code."
            ) from None
        settings = {"reads_parameters": self.reads_parameters(config)} | manifest.describe()
        return model.to(checked_device(device)).eval().requires_grad_(False), settings

    def load_agent(
        self, task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
    ) -> Agent:
        """A factory for the entry-point group `dadp_bench.agents`."""
        return ModelAgent(*self.load(task, checkpoint, device))


def _digest(model: Model | None) -> str | None:
    """Of what training changes. None if there is nothing to train, or no model yet."""
    if model is None or not any(weight.requires_grad for weight in model.parameters()):
        return None
    content = b"".join(as_array(value).tobytes() for value in model.state_dict().values())
    return hashlib.sha256(content).hexdigest()


def _loop_seconds(folder: Path) -> float:
    """What earlier attempts at this run spent, from the last line of each stage's curve."""
    seconds = 0.0
    for state in folder.glob("*.state.safetensors"):
        with suppress(OSError, ValueError, IndexError):
            curve = state.with_name(state.name.removesuffix(".state.safetensors") + ".csv")
            seconds += float(curve.read_text().splitlines()[-1].split(",")[1])
    return seconds


def _unfinished(run: Any, untrained: str | None) -> str:
    for loop in run.loops:
        if not loop.has_ended:
            return (
                f"its loop was left after {loop.done} of {loop.updates} updates, and not by "
                "`break`. Running it again resumes it. To end it there, call run.stop()."
            )
    if untrained and untrained == _digest(run.model):
        return "its weights were not trained."
    return ""


def one_length(overrides: Any) -> Any:
    """A training's length is `updates` or `epochs`. The one that is set replaces the other."""
    if not isinstance(overrides, Mapping):
        return overrides
    own = {str(key).strip().lower(): one_length(value) for key, value in overrides.items()}
    if "epochs" in own and "updates" in own:
        raise InputError("Set either `epochs` or `updates` of a training, not both.")
    return own | ({"updates": None} if "epochs" in own else {})
