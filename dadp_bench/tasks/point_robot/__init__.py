"""PointRobot: a point in the plane, whose goal shows only in the reward."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.array_task import ArrayTask

STRIDE = 0.1
"""The longest move along each axis."""
SHOWN = 1.25
"""From the middle of a picture to its nearer edge."""
START_COLOUR, GOAL_COLOUR, POINT_COLOUR = (200, 200, 200), (44, 160, 44), (31, 119, 180)


class PointRobot(ArrayTask):
    name = "PointRobot"
    observation_size = state_size = action_size = 2
    step_seconds = 0.1
    render_modes = ("rgb_array",)
    observation_text = "the position"
    reward_text = "-(distance to the goal)"
    parameters = tuple(
        Parameter(f"goal_{axis}", "from the start", "", 0, -100, 100, encoding="linear")
        for axis in "xy"
    )

    def start(self, body: Mapping[str, float], rng: np.random.Generator) -> np.ndarray:
        return np.zeros(2)

    def advance(
        self, state: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any, Any]:
        state = state + STRIDE * action
        distance = np.hypot(state[:, 0] - body["goal_x"], state[:, 1] - body["goal_y"])
        return state, -distance, np.zeros(len(state), bool)

    def state_from(self, observation: np.ndarray) -> np.ndarray:
        return observation

    def draw(self, state: np.ndarray, body: Mapping[str, float], width: int, height: int) -> Any:
        rows, columns = np.indices((height, width))
        pixel = 2 * SHOWN / min(width, height)
        x, y = (columns - (width - 1) / 2) * pixel, ((height - 1) / 2 - rows) * pixel
        frame = np.full((height, width, 3), 255, np.uint8)
        for (across, up), radius, colour in (
            ((0, 0), 0.03, START_COLOUR),
            ((body["goal_x"], body["goal_y"]), 0.08, GOAL_COLOUR),
            (state, 0.05, POINT_COLOUR),
        ):
            frame[np.hypot(x - across, y - up) <= radius] = colour
        return frame
