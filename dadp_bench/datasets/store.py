"""The local Minari store: what is in it, and whether that is whole."""

import hashlib
import json
import os
from pathlib import Path
from typing import Literal

import h5py
import minari
from minari.storage import get_dataset_path

from dadp_bench.datasets.catalog import catalog, checked_id
from dadp_bench.plumbing.errors import InputError, choose

DATA_FILE = "data/main_data.hdf5"
METADATA_FILE = "data/metadata.json"


def dataset_folder(name: str) -> Path:
    return get_dataset_path(checked_id(name))


def condition(name: str) -> Literal["absent", "damaged", "built"]:
    """At a glance. What a failed download leaves, a missing or empty file, counts as absent."""
    metadata, data = (dataset_folder(name) / part for part in (METADATA_FILE, DATA_FILE))
    try:
        if not metadata.stat().st_size:
            return "absent"
        if json.loads(metadata.read_bytes()).get("data_format", "hdf5") != "hdf5":
            return "built"
        if not data.stat().st_size:
            return "absent"
        with h5py.File(data, "r", locking=False):  # HDF5 records its length, and checks it here.
            return "built"
    except (FileNotFoundError, NotADirectoryError):
        return "absent"
    except (OSError, ValueError, AttributeError):
        return "damaged"


def open_dataset(name: str) -> minari.MinariDataset:
    """The dataset in the local store, or an error that says how to get it."""
    name = checked_id(name)
    if condition(name) == "absent":
        if not dataset_folder(name).exists():
            choose("dataset", name, catalog() | minari.list_local_datasets())
        raise InputError(f"{name} is not built. Run `dadp-bench datasets build {name}`.")
    try:
        return minari.load_dataset(name)
    except (ValueError, KeyError, AssertionError, TypeError) as error:
        raise damaged(name, error) from None


def damaged(name: str, cause: object) -> InputError:
    """`name` is where it was loaded from. A copy's metadata still names the original."""
    return InputError(
        f"{name} is damaged ({cause}). Delete {dataset_folder(name)}, then build or download it."
    )


def file_digest(path: str | os.PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
