"""Running the specialists, with NumPy alone."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from dadp_bench.envs.domains import Suite, get_suite
from dadp_bench.envs.registry import scored_task
from dadp_bench.protocol.agent import PrivilegedAgent, TaskInfo

WEIGHTS_FOLDER = Path(__file__).parent / "weights"
LAYERS = 3

Weights = Mapping[str, np.ndarray]
"""One specialist's arrays, or many specialists' stacked along a first axis."""


def weights_name(task: str) -> str:
    return f"{task.lower()}.safetensors"


def stack(specialists: Sequence[Weights]) -> dict[str, np.ndarray]:
    return {name: np.stack([one[name] for one in specialists]) for name in specialists[0]}


@functools.cache
def shipped_weights(task: str) -> Weights:
    """Every scored domain's specialist, stacked in the order of `Suite.scored`."""
    return load_file(WEIGHTS_FOLDER / weights_name(scored_task(task)))


def expert_actions(weights: Weights, observations: np.ndarray) -> np.ndarray:
    """Deterministic actions (B, A), from one specialist or from one for each row.

    Each row is a product of its own. One product for the whole batch would round differently
    at each batch size, and contacts amplify that into different returns.
    """
    x = (observations - weights["mean"]) / weights["scale"]
    for layer in range(LAYERS):
        x = np.maximum(x, 0) if layer else x
        x = np.matmul(x[:, None], weights[f"weight{layer}"])[:, 0] + weights[f"bias{layer}"]
    return np.tanh(x)


def _log_parameters(parameters: Mapping[str, float]) -> np.ndarray:
    return np.log(list(parameters.values()))


class ExpertAgent(PrivilegedAgent):
    """The agent `expert`: each body's own specialist or, for a custom body, the nearest one."""

    def __init__(self, task: TaskInfo, weights: Weights | None = None) -> None:
        """`weights` replaces the shipped stack: by another stack, or by a single specialist."""
        suite: Suite = get_suite(task.name)
        stacked = shipped_weights(task.name) if weights is None else weights
        self._stack = {name: value.astype(np.float32) for name, value in stacked.items()}
        self._single = self._stack["mean"].ndim == 1
        self._bodies = np.array([_log_parameters(domain.parameters) for domain in suite.scored])

    def reset(self, batch_size: int, seed: int) -> None:
        self._chosen = np.zeros(batch_size, np.int64)
        self._groups: list[tuple[Weights, np.ndarray]] = []

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._chosen[slot] = self._nearest(parameters)
        self._groups = []

    def keep_slots(self, kept: np.ndarray) -> None:
        self._chosen, self._groups = self._chosen[kept], []

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._groups = self._groups or [
            (self._specialist(index), np.flatnonzero(self._chosen == index))
            for index in np.unique(self._chosen)
        ]
        actions = np.empty((len(obs), self._stack["bias2"].shape[-1]), np.float32)
        for weights, slots in self._groups:
            actions[slots] = expert_actions(weights, obs[slots])
        return actions

    def describe(self) -> dict[str, str]:
        content = b"".join(self._stack[name].tobytes() for name in sorted(self._stack))
        return {"sha256": hashlib.sha256(content).hexdigest()}

    def actions_for(self, parameters: Mapping[str, float], observations: np.ndarray) -> np.ndarray:
        """What the body's specialist would do at each of `observations`."""
        return expert_actions(self._specialist(self._nearest(parameters)), observations)

    def _nearest(self, parameters: Mapping[str, float]) -> int:
        if self._single:
            return 0
        return int(np.square(self._bodies - _log_parameters(parameters)).sum(axis=1).argmin())

    def _specialist(self, index: int) -> Weights:
        return self._stack if self._single else {k: v[index] for k, v in self._stack.items()}
