"""The frozen domains of each task, read from the YAML in `suite/`."""

import functools
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import yaml

from dadp_bench.envs.registry import CUSTOM_SPLIT, SCORED_SPLITS, SPLITS
from dadp_bench.envs.task import Task, get_task
from dadp_bench.errors import InputError, choose

SUITE_FOLDER = Path(__file__).parent / "suite"
CUSTOM = -1
"""The index of a domain that belongs to no split."""

DomainChoice = int | Mapping[str, float] | None
"""An index into the split, parameter values, or None for a draw from the split."""


@dataclass(frozen=True)
class Domain:
    """One body: its task, its index in its split, and the value of every parameter."""

    task: str
    split: str
    index: int
    values: tuple[tuple[str, float], ...]

    @property
    def parameters(self) -> dict[str, float]:
        return dict(self.values)

    @property
    def name(self) -> str:
        return f"{self.split}-{self.index}"


@dataclass(frozen=True)
class Suite:
    """The domains of one task."""

    task: Task
    horizon: int
    groups: tuple[dict[str, tuple[float, float]], ...]
    """Parameters that grow together, each with its training range."""
    splits: dict[str, tuple[Domain, ...]]

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: bounds for group in self.groups for name, bounds in group.items()}

    @property
    def scored(self) -> list[Domain]:
        return [domain for split in SCORED_SPLITS for domain in self.splits[split]]

    def custom(self, values: Mapping[Any, object]) -> Domain:
        return Domain(
            self.task.name, CUSTOM_SPLIT, CUSTOM, tuple(self.task.complete(values).items())
        )

    def resolve(self, split: str, choice: object) -> Domain:
        """The domain that an index or a mapping of parameters names."""
        if isinstance(choice, Domain) and choice.task == self.task.name:
            return choice
        if isinstance(choice, Mapping):
            return self.custom(choice)
        if split == "Random":
            raise InputError("The Random split has no indices. Give a mapping of parameters.")
        domains = self.splits[split]
        is_index = isinstance(choice, numbers.Integral) and not isinstance(choice, bool)
        if is_index and 0 <= int(choice) < len(domains):  # type: ignore[call-overload]
            return domains[choice]  # type: ignore[call-overload]
        raise InputError(
            f"A domain of {self.task.name} {split} is an index from 0 to {len(domains) - 1} or a "
            f"mapping such as {{'friction': 1.5}}, not {choice!r}."
        )

    def draw(self, split: str, rng: np.random.Generator) -> Domain:
        """A uniform draw from a scored split; for Random, a log-uniform level for each group."""
        if split != "Random":
            return self.splits[split][rng.integers(len(self.splits[split]))]
        values: dict[str, float] = {}
        for group in self.groups:
            level = rng.random()
            values |= {name: low * (high / low) ** level for name, (low, high) in group.items()}
        return self.custom(values)


def split_name(typed: str) -> str:
    return choose("split", typed, SPLITS)


@functools.cache
def get_suite(task_name: str) -> Suite:
    task = get_task(task_name)
    text = (SUITE_FOLDER / f"{task.name.lower()}.yaml").read_text(encoding="utf-8")
    content = yaml.safe_load(text)

    def domain(split: str, index: int, row: list[float]) -> Domain:
        values = task.complete(dict(zip(content["columns"], row, strict=True)))
        return Domain(task.name, split, index, tuple(values.items()))

    return Suite(
        task=task,
        horizon=content["horizon"],
        groups=tuple(
            {name: (low, high) for name, (low, high) in group.items()}
            for group in content["groups"]
        ),
        splits={
            split: tuple(domain(split, index, row) for index, row in enumerate(rows))
            for split, rows in content["splits"].items()
        },
    )


def _compile(domain: Domain) -> mujoco.MjModel:
    return get_task(domain.task).compile(domain.parameters)


# There is no end to custom bodies, and an Adroit model takes 7 MB.
_scored_model, _custom_model = functools.cache(_compile), functools.lru_cache(32)(_compile)


def shared_model(domain: Domain) -> mujoco.MjModel:
    """The compiled body, shared by every caller: copy it before handing it to a user."""
    return _custom_model(domain) if domain.split == CUSTOM_SPLIT else _scored_model(domain)
