"""An expert's network: how it is stored, and how it acts with NumPy alone."""

import hashlib
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from dadp_bench.plumbing.files import write_arrays
from dadp_bench.protocol.agent import PrivilegedAgent

LAYERS = 3
PLACES = ".places"

Weights = Mapping[str, np.ndarray]
"""One specialist's arrays, many specialists' stacked along a first axis, or a teacher's."""


def stack(specialists: Sequence[Weights]) -> dict[str, np.ndarray]:
    return {name: np.stack([one[name] for one in specialists]) for name in specialists[0]}


def write_stack(path: Path, weights: Weights) -> None:
    """A layer that bodies share is stored once, with each body's place among the distinct ones."""
    arrays = dict(weights)
    for name in (f"weight{layer}" for layer in range(LAYERS)):
        if weights[name].ndim < 3:  # A single network.
            break
        distinct, places = np.unique(weights[name], axis=0, return_inverse=True)
        if len(distinct) < len(places):
            arrays |= {name: distinct, name + PLACES: places}
    write_arrays(path, arrays, metadata={"format": "1"})


def read_stack(path: Path) -> Weights:
    arrays = load_file(path)
    for name in [name for name in arrays if name + PLACES in arrays]:
        arrays[name] = arrays[name][arrays.pop(name + PLACES)]
    return arrays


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


class Expert(PrivilegedAgent):
    """An agent that can also label the steps of data."""

    @abstractmethod
    def reset(self, batch_size: int, seed: int) -> None: ...

    @abstractmethod
    def keep_slots(self, kept: np.ndarray) -> None: ...

    @abstractmethod
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def actions_for(self, parameters: Mapping[str, float], observations: np.ndarray) -> np.ndarray:
        """What it would do on this body at each of `observations`."""


def digest_of(weights: Weights) -> str:
    return hashlib.sha256(b"".join(weights[name].tobytes() for name in sorted(weights))).hexdigest()
