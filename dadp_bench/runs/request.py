"""What a trainer is asked to do, and the data that it does it on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from dadp_bench.datasets.flat import FlatDataset
from dadp_bench.datasets.load import load_dataset
from dadp_bench.datasets.read import DOMAIN_KEY
from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.checkpoints import Spaces
from dadp_bench.protocol.agent import TaskInfo


@dataclass(frozen=True, kw_only=True)
class TrainRequest:
    """What a function in the entry-point group `dadp_bench.trainers` is called with."""

    task: TaskInfo
    """For a user's own data, which has no task, it bears the dataset's id."""
    dataset: str
    out: Path
    preset: str = "compact"
    seed: int = 0
    device: str = "cpu"
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Settings that replace the preset's, nested as the preset is."""
    domains: Sequence[int] | None = None
    """The dataset's bodies to train on, if not all."""
    validate_every: int | None = None
    """Updates between scores on the tuning split, for the curves."""
    tensorboard: bool = False
    domain_key: str = DOMAIN_KEY
    """The key of the data's `infos` that labels the body."""

    def load(self) -> tuple[FlatDataset, TaskInfo, dict[str, Any]]:
        """The data with actions in [-1, 1], the task as it shows it, and a `Manifest`'s fields."""
        task, is_own = self.task, self.task.name == self.dataset
        data = load_dataset(
            self.dataset, self.domains, task=None if is_own else task, domain_key=self.domain_key
        )
        record: dict[str, Any] = {"task": task.name, "train_seed": self.seed, "dataset": data.id}
        if self.domains is not None:
            record["domains"] = sorted(map(int, set(self.domains)))
        if self.domain_key != DOMAIN_KEY:
            record["domain_key"] = self.domain_key
        if is_own:
            spaces = _spaces(data, task.horizon)
            return _scaled(data, spaces), task, record | {"spaces": spaces.model_dump()}
        given = {name for body in data.domain_parameters or () for name in body}
        if shifts := [
            one.name for one in task.definitions if one.name in given - {*task.parameters}
        ]:
            record["shifts"] = shifts
        return data, task.with_shifts(shifts), record


def _spaces(data: FlatDataset, horizon: int) -> Spaces:
    """An action's range is the data's, or the declared one if the data fills half of it.

    Much wider bounds, such as ±100, only stand in for none, and would shrink the data to a point.
    """
    assert data.action_space is not None
    taught = [data.actions] + ([] if data.expert_actions is None else [data.expert_actions])
    if not all(np.isfinite(column).all() for column in (*taught, data.observations)):
        raise InputError(f"{data.id} holds NaN or infinity. Leave those episodes out of it.")
    low = np.min([actions.min(axis=0) for actions in taught], axis=0).astype(np.float64)
    high = np.max([actions.max(axis=0) for actions in taught], axis=0).astype(np.float64)
    widest = np.minimum(data.action_space.low, low), np.maximum(data.action_space.high, high)
    low, high = np.where(widest[1] - widest[0] <= 2 * (high - low), widest, (low, high))
    return Spaces(
        observation_size=data.observations.shape[1],
        action_low=low.tolist(),
        action_high=high.tolist(),
        horizon=horizon,
    )


def _scaled(data: FlatDataset, spaces: Spaces) -> FlatDataset:
    low, high = np.array(spaces.action_low), np.array(spaces.action_high)
    middle, reach = (high + low) / 2, np.where(high > low, (high - low) / 2, 1)

    def scaled(actions: np.ndarray) -> np.ndarray:
        return ((actions - middle) / reach).astype(np.float32)

    return replace(
        data,
        actions=scaled(data.actions),
        expert_actions=None if data.expert_actions is None else scaled(data.expert_actions),
        domain_parameters=None,
        action_space=Box(-1.0, 1.0, low.shape, np.float32),
    )
