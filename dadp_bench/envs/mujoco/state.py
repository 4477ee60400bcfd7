"""Which fields of an MjData an episode depends on, and moving them in and out of a flat state."""

from collections.abc import Collection, Sequence
from typing import Any

import mujoco
import numpy as np

STEPPED = {
    "act": "na",
    "history": "nhistory",
    "plugin_state": "npluginstate",
    "plastic": "nplastic",
}
"""Fields that a physics step both reads and changes, each with the size that says if it exists."""
PLACED = {"mocap_pos": "nmocap", "mocap_quat": "nmocap", "eq_active": "neq"}
"""Fields that a reset copies from the model, and that no physics step changes."""
WRITABLE = "time", "userdata", "qfrc_applied", "xfrc_applied", *PLACED
"""The other fields that outlast a step. They are saved if the task reads them."""


def saved_fields(
    model: mujoco.MjModel, started: Sequence[str], read: Collection[str]
) -> tuple[str, ...]:
    """Those that the task's `start` gives, then all others on which later steps depend."""
    fields = [*started, *(field for field, size in STEPPED.items() if getattr(model, size))]
    has_clock = mujoco.mjtSensor.mjSENS_CLOCK.value in model.sensor_type
    if has_clock or model.nhistory or model.nplugin:  # Delays and plug-ins look at the time.
        fields.append("time")
    fields += [field for field in WRITABLE if field in read]
    return tuple(dict.fromkeys(fields))


def placed_fields(model: mujoco.MjModel, saved: Collection[str]) -> list[str]:
    """Those that belong to the body, and so must follow a change of it."""
    return [field for field, size in PLACED.items() if getattr(model, size) and field not in saved]


def read_state(fields: Sequence[str], sim: Any) -> np.ndarray:
    slots = sim.qpos.shape[:-1]
    parts = [np.asarray(getattr(sim, field)).reshape(*slots, -1) for field in fields]
    return np.concatenate(parts, axis=-1)


def write_state(fields: Sequence[str], data: mujoco.MjData, state: np.ndarray) -> None:
    start = 0
    for field in fields:
        if field == "time":  # The only one that is not an array.
            data.time, size = state[start], 1
        else:
            target = getattr(data, field)
            size = target.size
            target[...] = state[start : start + size].reshape(target.shape)
        start += size
    if start != len(state):
        raise ValueError(f"a state has {start} numbers ({', '.join(fields)}), not {len(state)}")
