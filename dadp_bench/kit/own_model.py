"""A subclass of `kit.Model` as a method, so that `train` and `sweep` take it as `module:Class`."""

import sys
from annotationlib import Format
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from pydantic import create_model
from torch import Tensor

from dadp_bench.kit.lifecycle import one_length
from dadp_bench.kit.method import Method
from dadp_bench.kit.model import Model
from dadp_bench.kit.sampler import Batch, Sampler
from dadp_bench.kit.trainer import Objective
from dadp_bench.kit.training import Training
from dadp_bench.kit.windows import Scaling, Windows
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.settings import Count, Settings, overlaid, parse_settings
from dadp_bench.plumbing.signatures import signature_of
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.runs.request import TrainRequest

TRAINING = {"updates": 5000, "batch": 256, "learning_rate": 1e-3, "decay": "cosine"}
REMEMBERED_STEPS = 16


class Common(Settings):
    steps: Count | None = None
    """In a window of training. By default 16 for a model with a state, or else 1."""
    clean_actions: bool = False
    training: Training


@dataclass(frozen=True)
class OwnMethod(Method[Any, Model]):
    _rounds_weights = False

    def preset(self, name: str, task: str, overrides: Any) -> Any:
        choose("preset", name, ["compact"])
        values = overlaid({"training": TRAINING}, one_length(overrides))
        return parse_settings(self.config, values, "the settings")

    def _train(self, begun: Any, request: TrainRequest) -> None:
        def objectives(model: Model, windows: Windows) -> Iterator[Objective]:
            yield _imitation(model, windows, begun.config)

        Method._train(replace(self, objectives=objectives), begun, request)


def method_of(kind: type[Model]) -> OwnMethod:
    """Its settings are those of `Common`, and the keywords of its constructor."""
    arguments = list(signature_of(kind).parameters.values())
    keywords = {own.name: own for own in arguments[2:] if own.default is not own.empty}
    wrong = [name for name in keywords if name in Common.model_fields or name != name.lower()]
    if (
        [own.name for own in arguments[:1]] == ["action_size"]
        or len(arguments) != len(keywords) + 2
        or wrong
    ):
        raise InputError(
            f"To train by name, {kind.__name__} needs __init__(self, task, scaling), then any "
            "settings as lower-case keywords with defaults, other than "
            f"{', '.join(Common.model_fields)}."
        )
    hints = get_type_hints(kind.__init__, include_extras=True, format=Format.FORWARDREF)
    fields: dict[str, Any] = {
        name: (hints.get(name) or _type_of(own.default), own.default)
        for name, own in keywords.items()
    }
    config = create_model(f"{kind.__name__}Settings", __base__=Common, **fields)

    def build(settings: Any, task: TaskInfo, scaling: Scaling) -> Model:
        return kind(task, scaling, **{name: getattr(settings, name) for name in keywords})  # type: ignore[arg-type]

    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    module = Path(file).stem if kind.__module__ == "__main__" and file else kind.__module__
    return OwnMethod(f"{module}:{kind.__name__}", Path(), config, build, lambda *_: iter(()))


def _type_of(default: Any) -> Any:
    return Any if default is None else type(default)


def _imitation(model: Model, windows: Windows, config: Common) -> Objective:
    steps = config.steps or (REMEMBERED_STEPS if model.state_size else 1)
    sampler, training = Sampler(windows, steps=steps), config.training

    def fetch(rng: np.random.Generator) -> Batch:
        return sampler.batch(training.batch, rng, training.opening_share)

    def losses(*columns: Tensor) -> dict[str, Tensor]:
        return {"loss": model.loss(Batch(*columns))}

    return Objective("policy", model, training, len(sampler.anchors), fetch, losses)
