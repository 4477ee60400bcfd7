"""A checkpoint: a folder with weights, and a manifest that vouches for them and for itself."""

import hashlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load, save

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import atomic_path, write_text
from dadp_bench.plumbing.user_files import first_problem, read_bounded
from dadp_bench.protocol.agent import TaskInfo, task_info

MANIFEST = "checkpoint.json"
WEIGHTS = "weights.safetensors"
MAX_MANIFEST_BYTES = 2**20
MAX_WEIGHTS_BYTES = 2**31


class Spaces(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """Of a user's own data, which has no task to ask. Agents act in [-1, 1] on its behalf."""

    observation_size: PositiveInt
    action_low: list[float]
    action_high: list[float]
    horizon: PositiveInt


class Manifest(BaseModel):
    """The content of a checkpoint's `checkpoint.json`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal[1, 2, 3] = 3
    agent: str
    task: str
    train_seed: NonNegativeInt
    preset: str
    dataset: str
    config: dict[str, Any]
    train_seconds: float
    sha256: str = ""
    """Of the weights file."""
    domains: list[int] | None = None
    """The dataset's bodies that it trained on, if not all."""
    domain_key: str | None = None
    """The key of `infos` that labelled the bodies, if not "domain"."""
    shifts: list[str] | None = None
    """Parameters besides the task's own that its data varied, such as gravity."""
    spaces: Spaces | None = None
    simulator_steps: NonNegativeInt | None = None
    simulator_splits: list[str] | None = None
    """Those whose bodies it took these steps on."""
    reads_parameters: bool | None = None
    """Whether training read the bodies' parameters. Before format 3, it is not recorded."""
    float16: bool = True
    """Whether weights are rounded to float16, as in format 1. They load as float32."""
    checksum: str = ""
    """Of all the fields above. Format 1 has none."""

    def describe(self) -> dict[str, Any]:
        """For an agent's `describe`: what sets this policy apart from any other."""
        values = self.model_dump(exclude={"format", "float16", "checksum"})
        return {name: value for name, value in values.items() if value is not None}


def own_task(name: str, observation_size: int, action_size: int, horizon: int) -> TaskInfo:
    observations = Box(-np.inf, np.inf, (observation_size,), np.float32)
    return TaskInfo(name, observations, Box(-1.0, 1.0, (action_size,), np.float32), horizon)


def trained_task(manifest: Manifest) -> TaskInfo:
    """The task as a checkpoint's training saw it."""
    if spaces := manifest.spaces:
        sizes = spaces.observation_size, len(spaces.action_low)
        return own_task(manifest.task, *sizes, spaces.horizon)
    return task_info(manifest.task).with_shifts(manifest.shifts)


def _checksum(fields: Mapping[str, Any]) -> str:
    """Over the file's own fields, so that it holds whatever fields later formats add."""
    covered = {name: value for name, value in fields.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()


def save_checkpoint(
    folder: str | Path,
    manifest: Manifest,
    weights: Mapping[str, Any],
    *,
    float16: bool = False,
    exact: Collection[str] = (),
) -> None:
    """The weights come back exactly, unless `float16` halves their size by rounding them.

    Those named in `exact`, such as the statistics of the data, are never rounded.
    The manifest is written last, so a folder that has one is complete.
    """
    with np.errstate(over="ignore"):
        arrays = {
            name: np.asarray(
                value, np.float16 if float16 and name not in exact else None, order="C"
            )
            for name, value in weights.items()
        }
    if float16 and not all(np.isfinite(value).all() for value in arrays.values()):
        raise InputError("The weights are NaN or too large for float16. Lower the learning rate.")
    try:
        content = save(
            {name: one.astype(one.dtype.newbyteorder("<")) for name, one in arrays.items()}
        )
    except SafetensorError as error:
        raise InputError(f"Weights must be arrays of numbers or booleans: {error}.") from None
    if len(content) > MAX_WEIGHTS_BYTES:
        raise InputError(f"The weights are past the limit of {MAX_WEIGHTS_BYTES // 2**20} MB.")
    with atomic_path(Path(folder, WEIGHTS)) as temporary:
        temporary.write_bytes(content)
    stored = {"format": 3, "sha256": hashlib.sha256(content).hexdigest(), "float16": float16}
    fields = json.loads(manifest.model_copy(update=stored).model_dump_json())
    fields["checksum"] = _checksum(fields)
    write_text(Path(folder, MANIFEST), json.dumps(fields, indent=1) + "\n")


def read_manifest(folder: str | Path) -> Manifest:
    """What a checkpoint says about itself, without reading its weights."""
    path = Path(folder, MANIFEST)
    if not path.is_file():
        raise InputError(
            f"{folder} has no {MANIFEST}. Give the --out folder of a finished `dadp-bench train`; "
            "running an interrupted one again resumes it."
        )
    text = read_bounded(path, MAX_MANIFEST_BYTES).decode("utf-8-sig", "replace")
    try:
        manifest = Manifest.model_validate_json(text)
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged or from a newer dadp-bench ({first_problem(error)}). "
            "Copy the checkpoint again, or upgrade."
        ) from None
    if (manifest.format > 1 or manifest.checksum) and manifest.checksum != _checksum(
        json.loads(text)
    ):
        raise InputError(
            f"{path} was altered after training. Restore it. For other settings, train with --set."
        )
    return manifest


def load_checkpoint(
    folder: str | Path, agent: str, task: str
) -> tuple[Manifest, dict[str, np.ndarray]]:
    """The manifest and weights, if the checkpoint is whole and is `agent`'s for `task`."""
    manifest, path = read_manifest(folder), Path(folder, WEIGHTS)
    if (manifest.agent, manifest.task) != (agent, task):
        raise InputError(
            f"{folder} holds {manifest.agent} for {manifest.task}, not {agent} for {task}. "
            "Give another checkpoint, or change --agent or --task."
        )
    content = read_bounded(path, MAX_WEIGHTS_BYTES)
    broken = InputError(f"{path} is cut or altered. Copy the checkpoint again.")
    if hashlib.sha256(content).hexdigest() != manifest.sha256:
        raise broken
    try:
        weights = load(content)
    except SafetensorError:
        raise broken from None
    if manifest.float16:
        rounded = (name for name, value in weights.items() if value.dtype == np.float16)
        weights |= {name: weights[name].astype(np.float32) for name in rounded}
    return manifest, weights
