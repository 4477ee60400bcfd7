"""The agent `random`: the zero of the normalised score."""

import numpy as np

from dadp_bench.core.variant import CONTROL
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.protocol.policy import Policy


class RandomAgent:
    """Uniform actions."""

    def __init__(self, task: TaskInfo) -> None:
        self._action_size = task.action_space.shape[0]
        self.policy = Policy(_uniform, noise_size=2 * self._action_size, settings=self.describe())
        """For `export`: the same distribution, from normal noise."""

    def describe(self) -> dict[str, str]:
        return {CONTROL: "random"}

    def reset(self, batch_size: int, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return self._rng.uniform(-1.0, 1.0, (len(obs), self._action_size))


def _uniform(
    obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For two standard normals, exp(-(x² + y²) / 2) is uniform in (0, 1)."""
    squares = noise * noise
    return 2 * np.exp(-(squares[:, ::2] + squares[:, 1::2]) / 2) - 1, state
