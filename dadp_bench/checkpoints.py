"""A checkpoint, format 1: a folder with float16 weights and a manifest that vouches for them."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load, save

from dadp_bench.errors import InputError
from dadp_bench.files import atomic_path, write_text
from dadp_bench.user_files import first_problem, read_bounded

MANIFEST = "checkpoint.json"
WEIGHTS = "weights.safetensors"
MAX_MANIFEST_BYTES = 2**20
MAX_WEIGHTS_BYTES = 2**31


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    agent: str
    task: str
    train_seed: NonNegativeInt
    preset: str
    dataset: str
    config: dict[str, Any]
    train_seconds: float
    sha256: str = ""
    """Of the weights file."""


def save_checkpoint(folder: Path, manifest: Manifest, weights: Mapping[str, np.ndarray]) -> None:
    """The manifest is written last, so a folder that has one is complete."""
    halves = {name: np.array(value, np.float16, order="C") for name, value in weights.items()}
    if not all(np.isfinite(value).all() for value in halves.values()):
        raise InputError("The weights are NaN or too large for float16. Lower the learning rate.")
    content = save(halves)
    with atomic_path(folder / WEIGHTS) as temporary:
        temporary.write_bytes(content)
    signed = manifest.model_copy(update={"sha256": hashlib.sha256(content).hexdigest()})
    write_text(folder / MANIFEST, signed.model_dump_json(indent=1) + "\n")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{folder} has no {MANIFEST}. Give the --out folder of a finished `dadp-bench train`; "
            "running an interrupted one again resumes it."
        )
    content = read_bounded(folder / MANIFEST, MAX_MANIFEST_BYTES)
    try:
        return Manifest.model_validate_json(content.decode("utf-8-sig", "replace"))
    except ValidationError as error:
        raise InputError(
            f"{folder / MANIFEST} is damaged or from a newer dadp-bench ({first_problem(error)}). "
            "Copy the checkpoint again, or upgrade."
        ) from None


def load_checkpoint(folder: Path, agent: str, task: str) -> tuple[Manifest, dict[str, np.ndarray]]:
    """The manifest and float32 weights, if the checkpoint is whole and is `agent`'s for `task`."""
    manifest = read_manifest(folder)
    if (manifest.agent, manifest.task) != (agent, task):
        raise InputError(
            f"{folder} holds {manifest.agent} for {manifest.task}, not {agent} for {task}. "
            "Give another checkpoint, or change --agent or --task."
        )
    content = read_bounded(folder / WEIGHTS, MAX_WEIGHTS_BYTES)
    broken = InputError(f"{folder / WEIGHTS} is cut or altered. Copy the checkpoint again.")
    if hashlib.sha256(content).hexdigest() != manifest.sha256:
        raise broken
    try:
        return manifest, {name: value.astype(np.float32) for name, value in load(content).items()}
    except SafetensorError:
        raise broken from None
