"""Arm: a two-link arm must hold a load of unknown mass at a target."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench import MujocoTask, Parameter

TARGET_LOW, TARGET_HIGH = (0.2, 0, -0.45), (0.45, 0, -0.05)  # m, from the shoulder
NEAR = 0.05  # m


class Arm(MujocoTask):
    name = "Arm"
    parameters = (
        Parameter("load", "in the hand", "kg", nominal=1.0, low=0, high=20),
        Parameter("forearm_length", "", "m", nominal=0.4, low=0.1, high=1, length=True),
    )
    observation_size, action_size = 6, 2
    frame_skip, step_seconds = 3, 0.03
    state_fields = ("qpos", "qvel", "mocap_pos")  # The target is part of the state.
    derived_fields = ("site_xpos",)
    camera = "front"

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = mujoco.MjSpec.from_file(str(self.folder / "arm.xml"))
        spec.geom("load").mass = body["load"]
        spec.geom("forearm").fromto[5] = spec.body("hand").pos[2] = -body["forearm_length"]
        return spec

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        angles = rng.uniform(-0.1, 0.1, 2) - (0, 0.5)
        return np.concatenate((angles, np.zeros(2), rng.uniform(TARGET_LOW, TARGET_HIGH)))

    def observe(self, sim: Any) -> np.ndarray:
        return np.concatenate((sim.qpos, sim.qvel, _miss(sim)), axis=-1, dtype=np.float32)

    def outcome(
        self, sim: Any, before: np.ndarray, action: np.ndarray, body: Mapping[str, np.ndarray]
    ) -> tuple[Any, Any]:
        distance = np.sqrt(np.square(_miss(sim)).sum(axis=-1))
        return NEAR / (NEAR + distance) - distance, np.zeros_like(distance, bool)


def _miss(sim: Any) -> np.ndarray:
    """From the hand to the target, forwards and up."""
    return (sim.mocap_pos - sim.site_xpos)[..., 0, ::2]
