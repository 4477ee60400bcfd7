"""The agent `random`: the zero of the normalised score."""

import numpy as np

from dadp_bench.protocol.agent import TaskInfo


class RandomAgent:
    """Uniform actions."""

    def __init__(self, task: TaskInfo) -> None:
        self._action_size = task.action_space.shape[0]

    def reset(self, batch_size: int, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return self._rng.uniform(-1.0, 1.0, (len(obs), self._action_size))
