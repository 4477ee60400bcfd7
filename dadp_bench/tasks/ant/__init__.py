"""Ant: a quadruped whose four legs each have a length of their own."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.factors import MASS_SCALE
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

TORSO_MASS = 0.327  # kg
LINK_MASSES = 0.0365, 0.0365, 0.0649  # kg, from the torso outwards
CONTACT_COST = 5e-4


class Ant(Locomotion):
    name = "Ant"
    stock_id = "Ant-v5"
    model_file = "ant.xml"
    observation_size = 27
    action_size = 8
    frame_skip = 5
    step_seconds = 0.05
    control_cost = 0.5
    alive_bonus = 1.0
    hidden_positions = 2
    reset_noise = 0.1
    derived_fields = ("cfrc_ext",)
    reward_text = "v + 1 while upright - 0.5 Σa² - 0.0005 Σ(contact force clipped to ±1)²"
    fall_text = "the height leaves [0.2, 1] m"
    parameters: tuple[Parameter, ...] = (
        *(
            Parameter(
                f"leg{leg}_scale",
                "factor on its length up to the ankle",
                "",
                1.0,
                0,
                5,
                length=True,
            )
            for leg in range(1, 5)
        ),
        Parameter("friction", "sliding, between body and floor", "", 1.0, 0, 20),
        MASS_SCALE,
    )

    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.stock_spec()
        spec.geom("torso_geom").mass = TORSO_MASS * domain["mass_scale"]
        for leg in range(1, 5):
            scale, thigh = domain[f"leg{leg}_scale"], spec.body(f"aux_{leg}")
            for body, mass in zip((thigh.parent, thigh, thigh.bodies[0]), LINK_MASSES, strict=True):
                body.pos *= scale
                body.geoms[0].mass = mass * domain["mass_scale"]
            # The last link keeps its length. A longer one would hit the floor as the ankle swings
            # into its range after a reset, and throw the body above its healthy height.
            for body in (thigh.parent, thigh):
                body.geoms[0].fromto *= scale
        pair_with_floor(spec, {geom.name: domain["friction"] for geom in spec.geoms})
        return spec

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        positions = model.qpos0 + rng.uniform(-self.reset_noise, self.reset_noise, model.nq)
        positions[3:7] /= np.linalg.norm(positions[3:7])
        velocities = self.reset_noise * rng.standard_normal(model.nv)
        return self.lifted_clear(model, np.concatenate((positions, velocities)))

    def alive(self, sim: Sim) -> Any:
        height = sim.qpos.T[2]
        return (height >= 0.2) & (height <= 1.0)

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        reward, terminated = super().outcome(sim, before, action, body)
        forces = sim.cfrc_ext.reshape(*action.shape[:-1], -1)
        return reward - CONTACT_COST * np.minimum(forces * forces, 1).sum(axis=-1), terminated
