"""A training curve, as a CSV file and for TensorBoard."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.plumbing.extras import require
from dadp_bench.plumbing.files import atomic_path

Line = dict[str, float]


def write_curve(path: Path, curve: list[Line]) -> None:
    columns = list(dict.fromkeys(name for line in curve for name in line))
    table = [[line.get(name, math.nan) for name in columns] for line in curve]
    with atomic_path(path) as temporary:
        np.savetxt(temporary, table, "%.8g", ",", header=",".join(columns), comments="")


class Board:
    """Writes events under `folder`/tensorboard. Those of updates that were lost are replaced."""

    def __init__(self, folder: Path, name: str, done: int) -> None:
        require("tensorboard")
        from torch.utils.tensorboard import SummaryWriter

        self._writer: Any = SummaryWriter(folder / "tensorboard" / name, purge_step=done + 1)

    def add(self, line: Line) -> None:
        for name in line.keys() - {"update"}:
            self._writer.add_scalar(name, line[name], int(line["update"]))
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()
