"""What a dataset of ours records about itself, and whether that still holds."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import mujoco
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dadp_bench.core.card import Mistakes
from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task, task_names
from dadp_bench.datasets.catalog import defined_plan
from dadp_bench.datasets.store import DATA_FILE, METADATA_KEY, damaged, dataset_folder, file_digest
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.user_files import first_problem


class Provenance(BaseModel):
    """Our part of a dataset's Minari metadata. The defaults are those of format 1."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[1, 2]
    task: str
    kind: str | None = None
    split: str
    domains: Annotated[list[dict[str, Any]], Field(min_length=1)]
    """The body of each index in `infos["domain"]`."""
    parameter_columns: list[str] | None = None
    """Of `infos["parameters"]`, which data on ranges or changes has."""
    references: list[dict[str, float]] | None
    """For each training body, its `random` and `expert` return."""
    episodes: int
    noise: float
    mistakes: Mistakes | None = None
    policy: str
    policy_digest: str
    training_specialists_only: bool = False
    """Format 1's `expert` played the specialist of the nearest scored body, a test body's too."""
    seed: int
    whole_episodes: bool
    suite: str
    """The version of its task."""
    mujoco: str
    sha256: str = ""
    """Of the HDF5 file."""


def provenance_of(name: str, metadata: Mapping[str, object]) -> Provenance:
    if METADATA_KEY not in metadata:
        raise InputError(f"{name} was not made by dadp-bench, so it has no domain table.")
    try:
        return Provenance.model_validate(metadata[METADATA_KEY])
    except ValidationError as error:
        raise damaged(name, f"its metadata's {first_problem(error)}") from None


def record_problems(name: str, provenance: Provenance, unaltered: bool = False) -> Iterator[str]:
    """What shows without reading an episode. Data of a task that is not installed has less.

    `unaltered` says that the data file has had its checksum tested, and was not written since.
    """
    if provenance.mujoco != mujoco.__version__:
        yield f"It was built with MuJoCo {provenance.mujoco}, not {mujoco.__version__}."
    if provenance.task in task_names():
        task = get_task(provenance.task)
        if provenance.suite != task.card.version:
            yield f"It was built on {task.name} {provenance.suite}, not {task.card.version}."
        training = task.training.name, [domain.to_dict() for domain in task.training.domains]
        if provenance.split != CUSTOM and (provenance.split, provenance.domains) != training:
            yield f"Its domain table is not the task's {task.training.name} split."
    if plan := defined_plan(name):
        fields = "split", "episodes", "noise", "mistakes", "policy", "seed", "whole_episodes"
        differs = any(getattr(provenance, field) != getattr(plan, field) for field in fields)
        if differs or provenance.task != plan.task.name:
            yield f"It was not collected as {name} is defined."
    if not unaltered and file_digest(dataset_folder(name) / DATA_FILE) != provenance.sha256:
        yield "The data file is cut or altered: its checksum is not the recorded one."
