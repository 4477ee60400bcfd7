"""Which windows a batch holds."""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from dadp_bench.kit.windows import Windows

OPENING_STEPS = 100


class Batch(NamedTuple):
    """`observations`, `actions`, `rewards` and `domains` of B windows, each of T rows."""

    observations: Tensor  # (B, T, S), standardised
    actions: Tensor  # (B, T, A)
    rewards: Tensor  # (B, T), each after its row's action
    domains: Tensor  # (B,)


class Sampler:
    """Draws anchors uniformly, except for a share that comes from the openings of episodes.

    An episode settles into its gait once, so the steps that get it there are rare in the data, and
    they are where a learned policy falls most.
    """

    def __init__(self, windows: Windows, anchors: np.ndarray | None = None, steps: int = 1) -> None:
        """By default, every anchor from which the episode lasts `steps` steps."""
        self._windows, self._steps = windows, steps
        self.anchors = windows.anchors(steps) if anchors is None else anchors
        self._openings = np.flatnonzero(windows.step_of(self.anchors) < OPENING_STEPS)

    def places(self, size: int, rng: np.random.Generator, opening_share: float = 0) -> np.ndarray:
        """Indices into `anchors`."""
        places, count = rng.integers(len(self.anchors), size=size), int(opening_share * size)
        places[:count] = self._openings[rng.integers(len(self._openings), size=count)]
        return places

    def draw(self, size: int, rng: np.random.Generator, opening_share: float = 0) -> np.ndarray:
        return self.anchors[self.places(size, rng, opening_share)]

    def batch(self, size: int, rng: np.random.Generator, opening_share: float = 0) -> Batch:
        windows, anchors = self._windows, self.draw(size, rng, opening_share)
        rows, states = (
            windows.lesson(anchors, windows.history, self._steps),
            len(windows.scaling.mean),
        )
        rewards = windows.rewards[anchors[:, None] + np.arange(-windows.history, self._steps)]
        return Batch(
            rows[..., :states],
            rows[..., states:],
            windows.tensor(rewards),
            windows.domain_of(anchors),
        )
