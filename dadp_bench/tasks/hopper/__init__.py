"""Hopper: a planar leg whose joint damping and footing differ between bodies."""

from collections.abc import Mapping
from typing import Any

import mujoco

from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.factors import MASS_SCALE
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

MASSES = {"torso": 3.53, "thigh": 3.93, "leg": 2.71, "foot": 5.09}  # kg


class Hopper(Locomotion):
    name = "Hopper"
    stock_id = "Hopper-v5"
    model_file = "hopper.xml"
    observation_size = 11
    action_size = 3
    frame_skip = 4
    step_seconds = 0.008
    control_cost = 0.001
    alive_bonus = 1.0
    reward_text = "v + 1 while upright - 0.001 Σa²"
    fall_text = "the height drops to 0.7 m, the pitch reaches ±0.2 rad, or a velocity ±100"
    parameters = (
        Parameter("thigh_damping", "of the hip", "N m s", 0.949, 0, 100),
        Parameter("leg_damping", "of the knee", "N m s", 0.949, 0, 100),
        Parameter("foot_damping", "of the ankle", "N m s", 0.949, 0, 100),
        Parameter("friction", "sliding, between foot and floor", "", 0.949, 0, 20),
        MASS_SCALE,
    )

    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.stock_spec()
        for link, mass in MASSES.items():
            spec.geom(f"{link}_geom").mass = mass * domain["mass_scale"]
        for link in ("thigh", "leg", "foot"):
            spec.joint(f"{link}_joint").damping[0] = domain[f"{link}_damping"]
        pair_with_floor(spec, {"foot_geom": domain["friction"]})
        return spec

    def alive(self, sim: Sim) -> Any:
        positions = sim.qpos.T
        bounded = (abs(sim.qpos[..., 2:]).max(axis=-1) < 100) & (abs(sim.qvel).max(axis=-1) < 100)
        return (positions[1] > 0.7) & (abs(positions[2]) < 0.2) & bounded
