"""Sensor noise and pushes. Both depend only on the step and on one draw at the episode's start."""

import numpy as np

from dadp_bench.core.task import Task

BLOCK = 128
"""Steps that are drawn at once, since a draw for each step would cost as much as its physics."""
PUSH_SECONDS = 2.0
"""Between two pushes, on average."""


class Disturbances:
    def __init__(self, task: Task, slots: int) -> None:
        self._chance = task.step_seconds / PUSH_SECONDS
        self._keys: dict[int, int] = {}
        self._drawn: dict[
            int, tuple[int, float]
        ] = {}  # By slot: the block, and the noise's spread.
        self._pushes: dict[int, dict[int, np.ndarray]] = {}  # By slot and step.
        self._noise = np.zeros((slots, BLOCK, task.observation_size), np.float32)
        self._slots = np.arange(slots)

    def __contains__(self, slot: int) -> bool:
        return slot in self._keys

    def begin(self, slot: int, rng: np.random.Generator) -> None:
        self._keys[slot] = int(rng.integers(2**63))

    def end(self, slot: int) -> None:
        if self._keys.pop(slot, None) is not None:
            self._drawn.pop(slot, None)
            self._noise[slot] = 0

    def prepare(self, slot: int, step: int, spread: float) -> int:
        """Draw what `step` needs. Returns the next step with a push, or with more to draw."""
        block = step // BLOCK
        if self._drawn.get(slot) != (block, spread):
            rng = np.random.default_rng([self._keys[slot], block])
            steps = block * BLOCK + np.flatnonzero(rng.random(BLOCK) < self._chance)
            self._pushes[slot] = {at: rng.standard_normal(3) for at in steps.tolist()}
            if spread:
                rng.standard_normal(dtype=np.float32, out=self._noise[slot])
            self._noise[slot] *= spread
            self._drawn[slot] = block, spread
        return next((at for at in self._pushes[slot] if at > step), (block + 1) * BLOCK)

    def push_at(self, slot: int, step: int) -> np.ndarray | None:
        """Three normal numbers, which give its direction."""
        return self._pushes[slot].get(step)

    def blurred(self, observations: np.ndarray, steps: np.ndarray) -> np.ndarray:
        if observations.ndim == 1:
            return observations + self._noise[0, steps.item() % BLOCK]
        return observations + self._noise[self._slots, steps % BLOCK]
