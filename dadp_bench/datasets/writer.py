"""Writing shards into a Minari dataset, in a process of its own: HDF5 crashes on a full disk."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import h5py
import numpy as np
from minari.dataset.minari_storage import MinariStorage
from safetensors.numpy import load_file

from dadp_bench.plumbing.errors import BenchError

STEPS = "observations", "actions", "rewards", "terminations", "truncations"


def write_shards(data: Path, shards: Sequence[Path], on_episodes: Callable[[int], object]) -> None:
    """`shards` are 0.safetensors, 1.safetensors and so on, in one folder."""
    command = (
        sys.executable,
        "-P",
        "-m",
        __name__,
        str(data),
        str(shards[0].parent),
        str(len(shards)),
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            for line in process.stdout or ():
                if line.strip().isdigit():
                    on_episodes(int(line))
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise BenchError(
            f"Could not write {data}: the disk is full, or files are limited in size. Make room, "
            "then run the command again. The collected episodes are kept."
        )


def _write_shard(file: h5py.File, shard: dict[str, np.ndarray]) -> list[int]:
    """In Minari's layout. Returns the episodes' lengths.

    Minari's own writer makes each array extendable, which takes 3 kB: more than a short episode.
    """
    by_position: dict[int, dict[str, np.ndarray]] = {}
    for key, array in shard.items():
        position, column = key.split("/")
        by_position.setdefault(int(position), {})[column] = array
    for _, columns in sorted(by_position.items()):
        number = len(file)
        episode = file.create_group(f"episode_{number}")
        episode.attrs["id"], episode.attrs["seed"] = number, int(columns.pop("seed")[0])
        episode.attrs["options/domain"] = int(columns["domain"][0])
        episode.attrs["total_steps"] = len(columns["rewards"])
        for name, array in sorted(columns.items()):
            episode[name if name in STEPS else f"infos/{name}"] = array
    return [len(columns["rewards"]) for columns in by_position.values()]


def _write(data: Path, folder: Path, shards: int) -> None:
    storage, lengths = MinariStorage.read(data), []
    with h5py.File(data / "main_data.hdf5", "w", libver="v108", track_order=True) as file:
        for number in range(shards):
            added = _write_shard(file, load_file(folder / f"{number}.safetensors"))
            lengths += added
            print(len(added), flush=True)
    totals = {"total_steps": sum(lengths), "total_episodes": len(lengths)}
    storage.update_metadata(totals | {"dataset_size": storage.get_size()})


if __name__ == "__main__":
    _write(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
