"""CheetahDir: a cheetah that must run forwards or backwards, which shows only in the reward."""

from typing import Any

import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.stock_cheetah import StockCheetah


class CheetahDir(StockCheetah):
    name = "CheetahDir"
    reward_text = "`direction` times v - 0.05 Σa²"
    parameters = (
        Parameter(
            "direction",
            "1 is forwards",
            "",
            1,
            -1,
            1,
            encoding="linear",
            whole=True,
            levels=(-1, 1),
        ),
    )

    def pay(self, sim: Sim, before: np.ndarray, body: SlotParameters) -> Any:
        return body["direction"] * super().pay(sim, before, body)
