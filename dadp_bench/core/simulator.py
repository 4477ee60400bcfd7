"""What the environments ask of a physics engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from dadp_bench.core.domain import Domain

SlotParameters = Mapping[str, np.ndarray]
"""The value of every parameter, in each slot."""


class Simulator(ABC):
    """Slots with a body and a state each. One made for no batch has slot 0, and no batch axis."""

    @abstractmethod
    def wear(self, slot: int, domain: Domain) -> None:
        """Put the slot in another body, in mid-episode too."""

    @abstractmethod
    def start(self, slot: int, rng: np.random.Generator) -> None:
        """Give the slot a start state. `settle` follows."""

    def settle(self, slots: np.ndarray) -> None:
        """Catch up with the states that `slots` were just given."""

    @abstractmethod
    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        """Step `slots`, or all. Returns rewards, terminations, and the list of diverged slots."""

    @abstractmethod
    def observe(self) -> np.ndarray: ...

    def push(self, slot: int, speed: float, normals: np.ndarray) -> None:
        """If the task has the shift `push`: a kick, in a direction that three numbers give."""
        raise NotImplementedError

    def report(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def read(self) -> np.ndarray:
        """The states."""

    @abstractmethod
    def write(self, states: np.ndarray) -> None: ...

    @abstractmethod
    def draw(self, slot: int, mode: str, width: int, height: int) -> Any: ...

    def close(self) -> None:
        """Release what drawing took."""
