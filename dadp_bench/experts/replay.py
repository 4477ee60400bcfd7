"""A replay buffer of n-step transitions, filled from a vector environment."""

from collections import deque

import numpy as np


class Replay:
    """Rows of (observation, action, n-step reward, bootstrap weight, later observation, body)."""

    def __init__(self, capacity: int, observation_size: int, action_size: int) -> None:
        self.widths = [observation_size, action_size, 1, 1, observation_size, 1]
        self._rows = np.empty((capacity, sum(self.widths)), np.float32)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, len(self._rows))

    def add(self, rows: np.ndarray) -> None:
        rows = rows[-len(self._rows) :]
        self._rows[(self._added + np.arange(len(rows))) % len(self._rows)] = rows
        self._added += len(rows)

    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        return self._rows.take(rng.integers(len(self), size=size), axis=0)

    def oldest_first(self) -> np.ndarray:
        return np.roll(self._rows[: len(self)], -(self._added % max(len(self), 1)), axis=0)


class NStepWindow:
    """Turns consecutive vector steps into replay rows, none of which spans a reset."""

    def __init__(self, length: int, discount: float, bodies: np.ndarray) -> None:
        self._steps: deque[tuple[np.ndarray, ...]] = deque(maxlen=length)
        self._discount, self.bodies = discount, bodies
        """Each slot's. Replace the array when a reset changes one."""

    def push(
        self,
        observation: np.ndarray,
        action: np.ndarray,
        reward: np.ndarray,
        reached: np.ndarray,
        terminated: np.ndarray,
        ended: np.ndarray,
    ) -> np.ndarray | None:
        """Add a step, and return the rows that start at the oldest step once the window is full."""
        self._steps.append((observation, action, self.bodies, reward, reached, terminated, ended))
        if len(self._steps) != self._steps.maxlen:
            return None
        total, weight = np.zeros(len(reward)), np.ones(len(reward))
        later, same_episode = np.empty_like(reached), np.ones(len(reward), bool)
        for *_, step_reward, step_reached, step_terminated, step_ended in self._steps:
            total += same_episode * weight * step_reward
            weight = np.where(same_episode, weight * self._discount * ~step_terminated, weight)
            later[same_episode] = step_reached[same_episode]
            same_episode &= ~step_ended
        first_observation, first_action, bodies = self._steps[0][:3]
        return np.column_stack((first_observation, first_action, total, weight, later, bodies))
