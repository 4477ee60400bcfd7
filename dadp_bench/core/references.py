"""Each scored body's random and expert return: the 0 and the 100 of the normalised score."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml
from pydantic import NonNegativeInt

from dadp_bench.core.domain import Domain
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.settings import Count, Settings, parse_settings
from dadp_bench.plumbing.user_files import read_yaml

NO_CHANGE = ", no change"
"""After the name of a split that switches: the same episodes, on the body that they start with."""


class Bounds(NamedTuple):
    """The returns that score 0 and 100."""

    random: float
    expert: float

    @property
    def lead(self) -> float:
        return self.expert - self.random

    def normalized(self, episode_return: float) -> float:
        return 100 * (episode_return - self.random) / self.lead


class Reference(NamedTuple):
    random: float
    expert: float
    expert_std: float
    """Between episodes."""
    expert_survival: float
    """Percent of the expert's episodes that reach the horizon."""

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.random, self.expert)

    def normalized(self, episode_return: float) -> float:
        return self.bounds.normalized(episode_return)


class Stamp(Settings):
    """The task that references were measured on."""

    definition: str
    """A checksum of its version, horizon and scored bodies."""
    trial: list[float]
    """What a short episode gave, which follows its model and its code."""


class ReferenceFile(Settings):
    measured_on: Stamp | None = None
    """Files of 0.2.0 have none."""
    episodes: Count
    fixed: NonNegativeInt
    """The training body whose specialist does best over all the training bodies."""
    splits: dict[str, list[Reference]]


def weak_experts(references: Mapping[str, list[Reference]]) -> list[str]:
    """The bodies whose expert does not beat random actions, and so cannot set a scale."""
    rows = ((f"{name}-{at}", row) for name, own in references.items() for at, row in enumerate(own))
    return [body for body, row in rows if row.expert <= row.random]


def reference_key(domain: Domain) -> str:
    unchanged = domain.switch and not domain.switch.values
    return domain.split + NO_CHANGE if unchanged else domain.split


def read_references(
    path: Path, counts: Mapping[str, int] | None = None, sets_scale: bool = True
) -> ReferenceFile:
    """With `counts`, it must have so many bodies under each key."""
    content = parse_settings(ReferenceFile, read_yaml(path), str(path))
    if counts and {name: len(rows) for name, rows in content.splits.items()} != counts:
        raise InputError(
            f"{path} is for other splits than the task's. Train its experts again or, for a new "
            "split that switches, run `dadp-bench experts switch --install`."
        )
    if sets_scale and (weak := weak_experts(content.splits)):
        raise InputError(f"In {path}, the expert of {weak[0]} does not beat random actions.")
    return content


def references_yaml(
    references: Mapping[str, list[Reference]], episodes: int, fixed: int, stamp: Stamp
) -> str:
    splits = {split: [row._asdict() for row in rows] for split, rows in references.items()}
    content = {
        "episodes": episodes,
        "fixed": fixed,
        "measured_on": stamp.model_dump(),
        "splits": splits,
    }
    header = "# Written by `dadp-bench experts`. Expert actions are deterministic.\n"
    return header + yaml.safe_dump(content, default_flow_style=None, sort_keys=False, width=100)
