"""The flat arrays of datasets that were read before. They are mapped, and so load at once."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from minari.storage import get_dataset_path

from dadp_bench.datasets.store import dataset_folder
from dadp_bench.plumbing.version import __version__

FOLDER, RECORD = ".dadp-cache", "record.json"


def _signature(folder: Path, pattern: str) -> list[list[object]]:
    """Any write to a file changes its status time, which no program can set back."""
    stats = {path.relative_to(folder).as_posix(): path.stat() for path in folder.glob(pattern)}
    return [
        [name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
        for name, stat in sorted(stats.items())
    ]


class Cache:
    """Of one dataset as its files are now. Minari's listings skip the hidden folder."""

    def __init__(self, name: str, domain_key: str) -> None:
        self._folder = get_dataset_path() / FOLDER / name.replace("/", "+")
        self._source = [__version__, domain_key, _signature(dataset_folder(name), "data/**/*")]

    def read(self) -> dict[str, np.ndarray] | None:
        """A write to one of these arrays stays in memory."""
        with suppress(OSError, ValueError):
            record = json.loads((self._folder / RECORD).read_bytes())
            if record == [self._source, _signature(self._folder, "*.npy")]:
                paths = (self._folder / name for name, *_ in record[1])
                return {path.stem: np.asarray(np.load(path, mmap_mode="c")) for path in paths}
        return None

    def write(self, arrays: Mapping[str, np.ndarray]) -> None:
        """A store that is read-only or full does without."""
        with suppress(OSError):
            self._folder.parent.mkdir(exist_ok=True)
            self._drop_outdated()
            with tempfile.TemporaryDirectory(prefix=".", dir=self._folder.parent) as scratch:
                (fresh := Path(scratch, "arrays")).mkdir()
                for name, array in arrays.items():
                    np.save(fresh / name, array)
                (fresh / RECORD).write_text(json.dumps([self._source, _signature(fresh, "*.npy")]))
                fresh.rename(self._folder)

    def _drop_outdated(self) -> None:
        for folder in self._folder.parent.glob("[!.]*"):
            is_deleted = not get_dataset_path(folder.name.replace("+", "/")).exists()
            if is_deleted or folder == self._folder:
                shutil.rmtree(folder, ignore_errors=True)
