"""Tasks whose physics is a NumPy function."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.core.task import Task


class ArrayTask(Task):
    """Arrays always have a batch axis of N slots, and `body[name]` is (N,)."""

    state_size: int

    @abstractmethod
    def start(self, body: Mapping[str, float], rng: np.random.Generator) -> np.ndarray:
        """One start state (state_size,)."""

    @abstractmethod
    def advance(
        self, state: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any, Any]:
        """The next states (N, state_size), the rewards (N,) and the terminations (N,)."""

    def observe(self, state: np.ndarray) -> np.ndarray:
        """A new float32 array (N, observation_size). By default, the state."""
        return state.astype(np.float32)

    def report(self, state: np.ndarray) -> dict[str, np.ndarray]:
        """What `info` holds besides the domain."""
        return {}

    def draw(self, state: np.ndarray, body: Mapping[str, float], width: int, height: int) -> Any:
        """One state as uint8 (height, width, 3), if `render_modes` has "rgb_array"."""
        raise NotImplementedError

    def simulator(self, slots: int | None, threads: int = 1, draft: bool = False) -> Simulator:
        return _ArraySimulator(self, slots)


class _ArraySimulator(Simulator):
    def __init__(self, task: ArrayTask, slots: int | None) -> None:
        self._task, self._shown = task, 0 if slots is None else slice(None)
        self._states = np.zeros((slots or 1, task.state_size))
        self._bodies: dict[int, dict[str, float]] = {}

    def wear(self, slot: int, domain: Domain) -> None:
        self._bodies[slot] = domain.parameters

    def start(self, slot: int, rng: np.random.Generator) -> None:
        self._states[slot] = self._task.start(self._bodies[slot], rng)

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        batched = {name: values.reshape(-1) for name, values in body.items()}
        states, rewards, ends = self._task.advance(
            self._states.copy(), np.atleast_2d(actions), batched
        )
        moved = np.arange(len(states)) if slots is None else slots
        self._states[moved] = states[moved]
        finite = np.isfinite(states[moved].sum(axis=1) + rewards[moved])
        return rewards[self._shown], ends[self._shown], moved[~finite].tolist()

    def observe(self) -> np.ndarray:
        return self._task.observe(self._states)[self._shown]

    def report(self) -> dict[str, Any]:
        return {
            key: own.copy()[self._shown] for key, own in self._task.report(self._states).items()
        }

    def read(self) -> np.ndarray:
        return self._states.copy()[self._shown]

    def write(self, states: np.ndarray) -> None:
        self._states[:] = states

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        return self._task.draw(self._states[slot], self._bodies[slot], width, height)
