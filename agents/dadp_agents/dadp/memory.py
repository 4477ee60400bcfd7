"""The running average of z through an episode, which acting and training must compute alike."""

import numpy as np
import torch
from torch import Tensor


class Memory:
    """For each slot, the plain mean of its first `span` values of z, and then a fading one."""

    def __init__(self, slots: int, size: int, span: float, device: torch.device) -> None:
        self._span = span
        self._mean = torch.zeros(slots, size, device=device)
        self._count = torch.zeros(slots, 1, device=device)

    def add(self, z: Tensor, first: Tensor) -> Tensor:
        """The average so far, (B, Z), from z (B, Z) and which slots begin an episode, (B,)."""
        if self._span <= 1:
            return z
        self._count = torch.where(first[:, None], 1, self._count + 1).clamp(max=self._span)
        self._mean = self._mean.lerp(z, 1 / self._count)
        return self._mean

    def keep(self, kept: Tensor) -> None:
        self._mean, self._count = self._mean[kept], self._count[kept]


def remember(table: Tensor, steps: np.ndarray, span: float) -> None:
    """Replace each z of `table` (N, Z), whole episodes in turn, by its average up to `steps`."""
    starts = np.flatnonzero(steps == 0)
    ends = torch.tensor(np.append(starts[1:], len(steps)), device=table.device)
    rows = torch.tensor(starts, device=table.device)
    memory = Memory(len(rows), table.shape[1], span, table.device)
    while len(rows):
        none_begins = torch.zeros_like(rows, dtype=torch.bool)
        table[rows] = memory.add(table[rows].float(), none_begins).to(table.dtype)
        going = rows + 1 < ends
        rows, ends = rows[going] + 1, ends[going]
        memory.keep(going)
