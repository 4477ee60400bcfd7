"""The recent past of each slot, kept while acting. It matches the padding of `Windows`."""

import numpy as np


class History:
    """`rows` is (B, length + 1, S + A): the history, then the present with no action yet."""

    def __init__(
        self, batch_size: int, length: int, observation_size: int, action_size: int
    ) -> None:
        self._size = observation_size
        self.rows = np.zeros((batch_size, length + 1, observation_size + action_size), np.float32)

    def observe(self, observations: np.ndarray, first: np.ndarray) -> None:
        self.rows[:, :-1] = self.rows[:, 1:]
        self.rows[:, -1, : self._size] = observations
        self.rows[:, -1, self._size :] = 0
        self.rows[first] = self.rows[first, -1:]

    def record(self, actions: np.ndarray) -> None:
        self.rows[:, -1, self._size :] = actions

    def keep(self, kept: np.ndarray) -> None:
        self.rows = self.rows[kept]
