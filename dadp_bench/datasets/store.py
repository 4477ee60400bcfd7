"""The local Minari store: what is in it, and whether that is whole."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import h5py
import minari
from minari.dataset.minari_storage import MinariStorage
from minari.storage import get_dataset_path

from dadp_bench.datasets.catalog import catalog, checked_id, defined_plan
from dadp_bench.plumbing.errors import InputError, choose

DATA_FILE = "data/main_data.hdf5"
METADATA_FILE = "data/metadata.json"
METADATA_KEY = "dadp_bench"
"""Of our part of the metadata."""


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
    except FileNotFoundError, NotADirectoryError:
        return "absent"
    except OSError, ValueError, AttributeError:
        return "damaged"


def open_dataset(name: str) -> MinariStorage:
    """The dataset in the local store, or an error that says how to get it."""
    name = checked_id(name)
    if condition(name) == "absent":
        if not dataset_folder(name).exists():
            choose("dataset", name, catalog() | minari.list_local_datasets())
        raise InputError(f"{name} is not built. Run `dadp-bench datasets build {name}`.")
    try:
        # Not `minari.load_dataset`, which also refuses every version that it does not list.
        storage = MinariStorage.read(dataset_folder(name) / "data")
        int(storage.total_steps + storage.total_episodes)
    except ImportError as error:
        raise InputError(f"{name} is stored in a format that needs more: {error}") from None
    except (ValueError, KeyError, AssertionError, TypeError) as error:
        raise damaged(name, f"{type(error).__name__}: {error}") from None
    return storage


def damaged(name: str, cause: object, state: str = "damaged") -> InputError:
    """`name` is where it was loaded from. A copy's metadata still names the original.

    Only what dadp-bench built can be made again, so only that may be deleted.
    """
    folder, metadata = dataset_folder(name), {}
    with suppress(OSError, ValueError, TypeError):
        metadata = dict(json.loads((folder / METADATA_FILE).read_bytes()))
    if METADATA_KEY in metadata or (defined_plan(name) and not metadata):
        return InputError(
            f"{name} is {state} ({cause}). Delete {folder}, then build or download it."
        )
    remedy = f"Correct it in {folder}, or restore it from a copy"
    version = metadata.get("minari_version", minari.__version__)
    if str(version) not in minari.supported_dataset_versions:
        remedy = f"Minari {version} wrote it. Write it again with Minari {minari.__version__}"
    return InputError(f"{name} cannot be read: {cause}. {remedy}.")


def file_digest(path: str | os.PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
