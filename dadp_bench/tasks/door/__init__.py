"""Door: undo the latch and swing the door open."""

from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.adroit import Adroit, length

HINGE, LATCH = 28, 29  # in qpos
FRAME_LOW, FRAME_HIGH = (-0.3, 0.25, 0.252), (-0.2, 0.35, 0.35)  # m
OPEN, WIDE_OPEN = 1.35, 1.57  # rad


class Door(Adroit):
    name = "Door"
    stock_id = "gymnasium_robotics:AdroitHandDoor-v1"
    model_file = "adroit_door.xml"
    action_size = 28
    observation_text = (
        "27 joints of arm and hand, latch, hinge angle h, palm, handle, palm - handle, "
        "and 1 if h > 1 or else -1"
    )
    reward_text = (
        "-0.1 dist(palm, handle) - 0.1 (h - 1.57)² - 0.00001 Σ(joint speed)², plus 2, 8 and 10 as "
        "h passes 0.2, 1 and 1.35. `at_goal` is h ≥ 1.35"
    )

    def furnish(self, spec: mujoco.MjSpec) -> None:
        spec.body("frame").mocap = True

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        return np.concatenate((model.qpos0, np.zeros(model.nv), rng.uniform(FRAME_LOW, FRAME_HIGH)))

    def observe(self, sim: Sim) -> np.ndarray:
        palm, handle = self.site(sim, "S_grasp"), self.site(sim, "S_handle")
        hand, door = sim.qpos[..., 1:HINGE], sim.qpos[..., [LATCH, HINGE]]
        ajar = np.where(sim.qpos[..., [HINGE]] > 1.0, 1.0, -1.0)
        parts = hand, door, palm, handle, palm - handle, ajar
        return np.concatenate(parts, axis=-1, dtype=np.float32)

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        angle = sim.qpos.T[HINGE]
        reach = length(self.site(sim, "S_grasp") - self.site(sim, "S_handle"))
        haste = np.add.reduce(sim.qvel * sim.qvel, axis=-1)
        bonus = 2 * (angle > 0.2) + 8 * (angle > 1.0) + 10 * (angle > OPEN)
        reward = bonus - 0.1 * reach - 0.1 * np.square(angle - WIDE_OPEN) - 1e-5 * haste
        return reward, np.zeros_like(angle, bool)

    def at_goal(self, sim: Sim) -> Any:
        return sim.qpos.T[HINGE] >= OPEN

    def expert_trainer(self) -> Any:
        from dadp_bench.tasks.door.training import DoorTrainer

        return DoorTrainer(self)
