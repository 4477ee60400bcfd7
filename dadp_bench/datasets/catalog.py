"""The datasets that the benchmark defines, and what any of ours records about itself."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import minari
from minari.storage import get_dataset_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dadp_bench.envs.domains import Domain, get_suite
from dadp_bench.envs.references import Reference, get_references
from dadp_bench.envs.registry import ADROIT_TASKS, SCORED_TASKS
from dadp_bench.errors import InputError, choose
from dadp_bench.user_files import first_problem

NAMESPACE = "dadp"
METADATA_KEY = "dadp_bench"
DATA_FILE = "data/main_data.hdf5"
METADATA_FILE = "data/metadata.json"
EXPERT_EPISODES = {"Walker2d": 300, "Door": 1000, "Relocate": 1000}
NOISE = 0.15
ADROIT_STATE = 75
"""The most numbers in a state."""
_ID = re.compile(r"([\w-]{2,64}/){0,4}[\w-]{1,64}-v\d{1,6}", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What to collect."""

    id: str
    task: str
    episodes: int
    """For each domain."""
    noise: float = 0.0
    """The standard deviation of Gaussian noise added to each action before clipping."""
    policy: str = "expert"
    """A registered agent or `module:factory`."""
    checkpoint: Path | None = None
    custom: tuple[Domain, ...] = ()
    """Bodies to use instead of the IID split's."""
    seed: int = 0

    @property
    def domains(self) -> tuple[Domain, ...]:
        return self.custom or get_suite(self.task).splits["IID"]

    @property
    def whole_episodes(self) -> bool:
        """As in the paper, a specialist's rare falls on its own body are discarded and replaced."""
        return self.policy == "expert" and not self.noise and not self.custom

    @property
    def labels_expert_action(self) -> bool:
        return self.policy == "expert" and self.noise > 0

    @property
    def labels_state(self) -> bool:
        """An Adroit observation has no velocities, so a step cannot be replayed from it."""
        return self.task in ADROIT_TASKS

    def size_bound(self) -> int:
        """Bytes on disk if no episode ends early."""
        suite = get_suite(self.task)
        actions = suite.task.action_size * (1 + self.labels_expert_action)
        step = 4 * (suite.task.observation_size + actions + ADROIT_STATE * self.labels_state) + 10
        hdf5_overhead = 40_000
        return len(self.domains) * self.episodes * (suite.horizon * step + hdf5_overhead)


def dataset_id(task: str, kind: str) -> str:
    return f"{NAMESPACE}/{task.lower()}/{kind}-v0"


def catalog() -> dict[str, Plan]:
    plans = [
        Plan(id=dataset_id(task, kind), task=task, episodes=episodes, noise=noise)
        for task in SCORED_TASKS
        for kind, episodes, noise in (
            ("expert", EXPERT_EPISODES.get(task, 100), 0.0),
            ("noisy", 1000 if task in ADROIT_TASKS else 100, NOISE),
            ("mini", 4, 0.0),
        )
    ]
    return {plan.id: plan for plan in plans}


def checked_id(typed: str) -> str:
    """The id, in the catalogue's spelling if it is one of ours. It is safe to use as a path."""
    if typed.lower() in catalog():
        return typed.lower()
    if not _ID.fullmatch(typed):
        if typed.lower().startswith(NAMESPACE):
            choose("dataset", typed, catalog())
        raise InputError(
            f"{typed[:100]!r} is not a dataset id. One looks like mine/walker2d/slippery-v0: "
            "letters, digits, - and _, then a version."
        )
    return typed


def dataset_folder(name: str) -> Path:
    return get_dataset_path(checked_id(name))


def is_built(name: str) -> bool:
    return (dataset_folder(name) / "data").exists()


def open_dataset(name: str) -> minari.MinariDataset:
    """The dataset in the local store, or an error that says how to get it."""
    name = checked_id(name)
    if not is_built(name):
        choose("dataset", name, catalog() | minari.list_local_datasets())
        raise InputError(f"{name} is not built. Run `dadp-bench datasets build {name}`.")
    try:
        return minari.load_dataset(name)
    except (ValueError, KeyError, AssertionError) as error:
        raise damaged(name, error) from None


def damaged(name: str, cause: object) -> InputError:
    return InputError(
        f"{name} is damaged ({cause}). Delete {dataset_folder(name)}, then build or download it."
    )


def file_digest(path: str | os.PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Provenance(BaseModel):
    """Our part of a dataset's Minari metadata, format 1."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    task: str
    split: Literal["IID", "Custom"]
    domains: Annotated[list[dict[str, float]], Field(min_length=1)]
    """The parameters of each index in `infos["domain"]`."""
    references: list[dict[str, float]] | None
    """For each IID domain, its `random` and `expert` return."""
    episodes: int
    noise: float
    policy: str
    policy_digest: str
    seed: int
    whole_episodes: bool
    suite: str
    mujoco: str
    sha256: str = ""
    """Of the HDF5 file."""


def iid_references(task: str) -> list[Reference]:
    return get_references(task)["IID"]


def provenance_of(name: str, metadata: dict[str, object]) -> Provenance:
    if METADATA_KEY not in metadata:
        raise InputError(f"{name} was not made by dadp-bench, so it has no domain table.")
    try:
        return Provenance.model_validate(metadata[METADATA_KEY])
    except ValidationError as error:
        raise damaged(name, f"its metadata's {first_problem(error)}") from None
