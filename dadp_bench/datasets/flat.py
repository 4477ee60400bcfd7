"""A dataset as flat NumPy arrays, for a training loop in any framework."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from gymnasium.spaces import Box

PER_STEP = (
    *("observations", "actions", "rewards", "terminations", "truncations"),
    *("domains", "expert_actions"),
)
ARRAYS = *PER_STEP, "boundaries", "final_observations"


@dataclass(frozen=True)
class FlatDataset:
    """N steps of E episodes. Episode `e` is rows `boundaries[e]` to `boundaries[e + 1]`."""

    id: str
    observations: np.ndarray  # (N, S) float32, before each action
    actions: np.ndarray  # (N, A) float32
    rewards: np.ndarray  # (N,) float32
    terminations: np.ndarray  # (N,) bool
    truncations: np.ndarray  # (N,) bool
    domains: np.ndarray  # (N,) int64
    boundaries: np.ndarray  # (E + 1,) int64
    final_observations: np.ndarray  # (E, S) float32, after each episode's last action
    expert_actions: np.ndarray | None  # (N, A) float32, if the dataset has them
    domain_parameters: list[dict[str, float]] | None
    """By domain index, if dadp-bench built the dataset and no body has ranges or changes."""
    action_space: Box | None = None
    has_mistakes: bool = False
    """Whether the driver errs on purpose, so that `expert_actions` are the ones to imitate."""

    @cached_property
    def next_observations(self) -> np.ndarray:
        """(N, S). Made on first use, since it is as large as `observations`."""
        following = np.roll(self.observations, -1, axis=0)
        following[self.boundaries[1:] - 1] = self.final_observations
        return following


def select_episodes(data: FlatDataset, kept: np.ndarray) -> FlatDataset:
    """Those where `kept` (E,) is true."""
    lengths = np.diff(data.boundaries)
    steps = kept.repeat(lengths)
    columns = {name: getattr(data, name) for name in PER_STEP}
    return replace(
        data,
        boundaries=np.append(0, lengths[kept].cumsum()),
        final_observations=data.final_observations[kept],
        **{name: column[steps] for name, column in columns.items() if column is not None},
    )
