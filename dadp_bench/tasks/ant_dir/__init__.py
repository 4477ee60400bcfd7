"""AntDir: an ant that must run along a heading, which shows only in the reward."""

import math
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.ant import Ant
from dadp_bench.tasks.locomotion import Locomotion


class AntDir(Ant):
    name = "AntDir"
    film = 50, 0.7
    reward_text = "speed along `heading` + 1 - 0.5 Σa² - 0.0005 Σ(contact force clipped to ±1)²"
    fall_text = ""
    parameters = (
        Parameter(
            "heading", "from x towards y", "rad", 0, -2 * math.pi, 2 * math.pi, encoding="linear"
        ),
    )

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        return super().design({one.name: one.nominal for one in Ant.parameters})

    def pay(self, sim: Sim, before: np.ndarray, body: SlotParameters) -> Any:
        x, y = (sim.qpos.T[:2] - before.T[:2]) / self.step_seconds
        return x * np.cos(body["heading"]) + y * np.sin(body["heading"])

    def alive(self, sim: Sim) -> Any:
        return Locomotion.alive(self, sim)

    def expert_trainer(self) -> Any:
        from dadp_bench.tasks.ant_dir.training import LevelTrainer

        return LevelTrainer(self)
