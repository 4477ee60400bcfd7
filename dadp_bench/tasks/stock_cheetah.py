"""What CheetahVel and CheetahDir share: Gymnasium's cheetah, which also sees where it is."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

TOTAL_MASS = 14  # kg
TORSO_HEIGHT = 0.7  # m, where the vertical joint reads 0


class StockCheetah(Locomotion):
    stock_id = "HalfCheetah-v5"
    model_file = "half_cheetah.xml"
    observation_size = 20
    action_size = 6
    frame_skip = 5
    step_seconds = 0.05
    control_cost = 0.05
    alive_bonus = 0.0
    reset_noise = 0.1
    film = 50, 0.7
    observation_text = "positions without x, velocities, then the torso's x, y and z"

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.stock_spec()
        scale = TOTAL_MASS / spec.copy().compile().body_mass.sum()
        for geom in spec.geoms:
            geom.density *= scale
        pair_with_floor(spec, {})
        return spec

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        positions = model.qpos0 + rng.uniform(-self.reset_noise, self.reset_noise, model.nq)
        return np.concatenate((positions, self.reset_noise * rng.standard_normal(model.nv)))

    def observe(self, sim: Sim) -> np.ndarray:
        # Filling one array takes half the time of joining five, which shows in a step this cheap.
        seen = np.zeros((*sim.qpos.shape[:-1], self.observation_size), np.float32)
        entries, positions = seen.T, sim.qpos.T
        entries[:8], entries[8:17] = positions[1:], sim.qvel.T
        entries[17], entries[19] = positions[0], positions[1] + TORSO_HEIGHT  # y stays 0.
        return seen

    def state_from(self, observation: np.ndarray) -> np.ndarray:
        return np.concatenate((observation[..., -3:-2], observation[..., :-3]), axis=-1)

    def expert_trainer(self) -> Any:
        from dadp_bench.tasks.cheetah_training import UprightTrainer

        return UprightTrainer(self)
