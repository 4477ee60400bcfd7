"""Writing shards into a Minari dataset, in a process of its own: HDF5 crashes on a full disk."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from minari.data_collector import EpisodeBuffer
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


def _episodes(shard: dict[str, np.ndarray]) -> Iterator[EpisodeBuffer]:
    by_position: dict[int, dict[str, np.ndarray]] = {}
    for key, array in shard.items():
        position, column = key.split("/")
        by_position.setdefault(int(position), {})[column] = array
    for _, columns in sorted(by_position.items()):
        steps, seed = {name: columns.pop(name) for name in STEPS}, int(columns.pop("seed")[0])
        options = {"domain": int(columns["domain"][0])}
        yield EpisodeBuffer(
            **steps, seed=seed, options=options, infos=dict(sorted(columns.items()))
        )


if __name__ == "__main__":
    storage = MinariStorage.read(sys.argv[1])
    for number in range(int(sys.argv[3])):
        episodes = list(_episodes(load_file(Path(sys.argv[2], f"{number}.safetensors"))))
        storage.update_episodes(episodes)
        print(len(episodes), flush=True)
