"""Building blocks of the networks."""

from itertools import pairwise

import torch
from torch import Tensor, nn


def mlp(*sizes: int, activation: type[nn.Module] = nn.ReLU) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [nn.Linear(inputs, outputs), activation()]
    return nn.Sequential(*layers[:-1])


class TransitionPool(nn.Module):
    """Encodes each transition of consecutive rows, and averages the codes.

    How the body answers an action survives the mean. Which action came last does not, so a policy
    on top cannot learn to copy it.
    """

    change_scale: Tensor

    def __init__(
        self, row_size: int, change_scale: Tensor, width: int, outputs: int, kept: int
    ) -> None:
        """In training, the mean is over `kept` transitions drawn at random."""
        super().__init__()
        self.register_buffer("change_scale", change_scale.clone(), persistent=False)
        self.code = mlp(row_size + len(change_scale), width, width)
        self.summary = mlp(width, width, outputs)
        self._kept, self.sum_size = kept, width

    def _transitions(self, before: Tensor, after: Tensor) -> Tensor:
        size = len(self.change_scale)
        change = (after[..., :size] - before[..., :size]) / self.change_scale
        return torch.cat((before, change), dim=2)

    def follow(self, rows: Tensor, total: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
        """`forward` on a window that slides, from two codes in place of N, and the next `total`.

        `total` (B, width) sums the codes that stay from the last call, and `steps` (B, 1) counts
        the episode's transitions so far.
        """
        length = rows.shape[1] - 1
        ends = slice(None, None, max(1, length - 1))
        codes = self.code(self._transitions(rows[:, :-1][:, ends], rows[:, 1:][:, ends])).relu()
        total = total + codes[:, -1]
        staying = (total - codes[:, 0] * (steps >= length)) * (steps > 0)
        return self.summary(total / steps.clamp(1, length)), staying

    def forward(self, rows: Tensor) -> Tensor:
        """(B, outputs) from rows (B, N + 1, S + A). The last row's action is not read."""
        transitions = self._transitions(rows[:, :-1], rows[:, 1:])
        change = transitions[..., rows.shape[2] :]
        # Padding repeats a state and comes first. It counts only where there is nothing else.
        length = transitions.shape[1]
        real = (length - (change == 0).all(dim=2).sum(dim=1, keepdim=True)).clamp(min=1)  # (B, 1)
        if self.training and self._kept < length:
            # One from each equal part of the real ones.
            places = torch.arange(self._kept, device=rows.device) + torch.rand_like(real.float())
            drawn = length - 1 - (places * real / self._kept).long().minimum(real - 1)
            drawn = drawn[..., None].expand(-1, -1, transitions.shape[2])
            return self.summary(self.code(transitions.gather(1, drawn)).relu().mean(dim=1))
        weights = (torch.arange(length, 0, -1, device=rows.device) <= real) / real
        return self.summary((weights[:, None] @ self.code(transitions).relu())[:, 0])
