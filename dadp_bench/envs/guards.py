"""Checks on what goes into a simulation and what comes out, shared by both environments."""

import math
from typing import Any

import mujoco
import numpy as np

from dadp_bench.envs.domains import Domain
from dadp_bench.errors import DivergenceError, InputError, choose

# MuJoCo answers a huge or NaN position, velocity or acceleration by counting a warning and
# restarting from the default pose. Unchecked, that would pass for a sound step.
INSTABILITIES = slice(int(mujoco.mjtWarning.mjWARN_BADQPOS), int(mujoco.mjtWarning.mjWARN_BADCTRL))


def checked_actions(actions: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A float64 copy of `actions`, clipped to [-1, 1]."""
    array = np.array(actions, np.float64)
    if array.shape != shape:
        raise InputError(f"Actions must have shape {shape}, not {array.shape}.")
    if not math.isfinite(np.add.reduce(array, axis=None)):
        raise InputError("Actions must be finite, but one is NaN or infinite.")
    return np.minimum(np.maximum(array, -1.0, out=array), 1.0, out=array)


def checked_options(options: dict[str, Any] | None, known: tuple[str, ...]) -> dict[str, Any]:
    return {choose("reset option", key, known): value for key, value in (options or {}).items()}


def divergence(domain: Domain) -> DivergenceError:
    return DivergenceError(
        f"The {domain.task} simulation diverged on the body {domain.parameters}, so the episode "
        "has no meaningful return. Use less extreme parameters."
    )
