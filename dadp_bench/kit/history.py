"""The recent past, as a policy's flat state holds it. It matches the padding of `Windows`."""

import torch
import torch.nn.functional as F
from torch import Tensor


def recall(past: Tensor, observations: Tensor, first: Tensor, action_size: int) -> Tensor:
    """Rows (B, H + 1, S + A): the history, then the present with no action yet.

    `past` is (B, H * (S + A)). Where `first` (B, 1) is true, the history repeats the present.
    """
    present = F.pad(observations, (0, action_size))[:, None]
    history = past.unflatten(1, (-1, present.shape[2]))
    return torch.cat((torch.where(first[:, None], present, history), present), dim=1)


def memorise(rows: Tensor, actions: Tensor) -> Tensor:
    """The next step's `past`."""
    known = rows.flatten(1)[:, rows.shape[2] : -actions.shape[1]]
    return torch.cat((known, actions), dim=1)
