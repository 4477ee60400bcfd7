"""CheetahVel: a cheetah that must hold a speed, which shows only in the reward."""

from typing import Any

import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.stock_cheetah import StockCheetah


class CheetahVel(StockCheetah):
    name = "CheetahVel"
    reward_text = "-abs(v - `goal_speed`) - 0.05 Σa²"
    parameters = (Parameter("goal_speed", "forwards", "m/s", 1.5, -30, 30, encoding="linear"),)

    def pay(self, sim: Sim, before: np.ndarray, body: SlotParameters) -> Any:
        return -abs(super().pay(sim, before, body) - body["goal_speed"])
