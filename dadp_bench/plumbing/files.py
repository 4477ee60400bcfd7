"""Writing files so that a crash or Ctrl-C leaves the old content or the new, never a part."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from dadp_bench.plumbing.errors import BenchError, InputError

OUT_OF_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a temporary sibling of `path` that replaces it if the block succeeds."""
    path = Path(path)
    temporary = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    with room_for(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def room_for(what: object) -> Iterator[None]:
    """A full disk's own error does not say what was being written."""
    try:
        yield
    except OSError as error:
        if error.errno not in OUT_OF_ROOM:
            raise
        raise BenchError(
            f"Could not write {what}: {error.strerror}. Make room, then run the command again."
        ) from None


def write_arrays(
    path: str | Path, arrays: Mapping[str, np.ndarray], metadata: Mapping[str, str] | None = None
) -> None:
    """Write a safetensors file atomically, with a checksum for `read_arrays`."""
    ordered = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    content = save(ordered, {**(metadata or {}), "sha256": _digest(ordered, metadata or {})})
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def read_arrays(path: str | Path) -> tuple[dict[str, np.ndarray], dict[str, str]] | None:
    """The arrays and metadata of saved work, or None if it is missing or damaged."""
    try:
        with safe_open(path, "np") as saved:
            names, metadata = saved.keys(), saved.metadata() or {}
            arrays = {name: saved.get_tensor(name) for name in names}
    except FileNotFoundError, SafetensorError:
        return None
    recorded = metadata.pop("sha256", None)
    return (arrays, metadata) if recorded in (None, _digest(arrays, metadata)) else None


def _digest(arrays: Mapping[str, np.ndarray], metadata: Mapping[str, str]) -> str:
    digest = hashlib.sha256(repr(sorted(metadata.items())).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def check_writable(path: Path | None) -> None:
    """Fail before the long work rather than after it."""
    if path is None:
        return
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(
            f"Cannot write the file {path}. Name a file in a folder that you can write to."
        )


def check_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"End {path} with {' or '.join(suffixes)}, which sets its format.")
    check_writable(path)


def check_replaceable(path: Path | None, key: str) -> None:
    """`path` must be new, or a JSON file of ours with `key` near its start: never an input."""
    check_writable(path)
    if path is not None and path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            start = file.read(2000)
        cut_early = len(start) < 200 and start.startswith(b'{\n "format"')
        if f'"{key}"'.encode() not in start and not cut_early:
            raise InputError(
                f"{path} holds something else, which would be lost. Choose another --out."
            )


def copy_file(source: Path, target: Path) -> None:
    with atomic_path(target) as temporary:
        shutil.copyfile(source, temporary)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Make `folder`, and refuse a second process that would work in it at the same time."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()
