"""Preparing a dataset out of sight, so that a crash never leaves one that loads."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from minari.namespace import NAMESPACE_METADATA_FILENAME
from minari.storage import get_dataset_path

from dadp_bench.datasets.store import DATA_FILE, METADATA_FILE, dataset_folder
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text


@contextmanager
def staging(name: str) -> Iterator[Path]:
    """A folder in the store that Minari's listings skip, held by one process at a time.

    It survives an error or a kill, for the next attempt to resume from.
    """
    folder = get_dataset_path() / ".dadp-staging" / name.replace("/", "+")
    folder.parent.mkdir(exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Another process is preparing {name}. Waiting for it.", file=sys.stderr)
        lock.acquire()
    try:
        folder.mkdir(exist_ok=True)
        yield folder
        shutil.rmtree(folder)
    finally:
        lock.release()


def check_vacant(name: str) -> None:
    """The dataset's folder may hold only the remains of a copy, which `install` replaces."""
    folder = dataset_folder(name)
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
    if files - {DATA_FILE, METADATA_FILE}:
        raise InputError(f"{folder} is in the way. Move it, or use another id.")


def install(finished: Path, name: str) -> None:
    """Move a complete dataset folder into the store, in one rename."""
    target = dataset_folder(name)
    for namespace in target.parents[: name.count("/")]:
        if not (namespace / NAMESPACE_METADATA_FILENAME).exists():
            write_text(namespace / NAMESPACE_METADATA_FILENAME, "{}")
    check_vacant(name)
    shutil.rmtree(target, ignore_errors=True)
    finished.rename(target)
