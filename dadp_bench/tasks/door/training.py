"""The reward and hints that Door's experts train on. No score, reference or policy uses them."""

from typing import Annotated

import numpy as np
from pydantic import Field

from dadp_bench.experts.recipe import Levels, Stage
from dadp_bench.experts.trainer import ExpertTrainer
from dadp_bench.tasks.adroit import length

LATCH, HINGE, PALM_TO_HANDLE = 27, 28, slice(35, 38)  # in an observation
GENTLE_SWING = 0.065  # rad per step


class DoorStage(Stage):
    slam_cost: Annotated[float, Field(ge=0)] = 0.0
    """For each radian that a step swings too far. A slammed door rebounds out of the goal."""


class DoorRecipe(Levels[DoorStage]):
    pass


def door_progress(observation: np.ndarray, reward: np.ndarray) -> np.ndarray:
    """Pays for reaching the handle, turning it and swinging the door, besides the task's reward."""
    latch, hinge = observation[:, LATCH], observation[:, HINGE]
    unlatched = np.maximum(latch / 1.5, hinge / 0.1).clip(0, 1)
    reach = length(observation[:, PALM_TO_HANDLE]) * (1 - hinge / 1.5).clip(0.1, 1)
    return 0.1 * reward - 4 * reach + unlatched + hinge.clip(0, 1.5)


class DoorTrainer(ExpertTrainer):
    recipe_type = DoorRecipe
    hints = 0, 30, 31, 32, 33, 34, 35, 58, 59
    """The arm's slide, and the speeds of arm, wrist, hinge and latch. Without them, a door that
    will swing open looks like one that has stalled, or one that will rebound."""

    def reward(
        self, stage: DoorStage, left: np.ndarray, reached: np.ndarray, reward: np.ndarray
    ) -> np.ndarray:
        slam = (reached[:, HINGE] - left[:, HINGE] - GENTLE_SWING).clip(0)
        shaped = door_progress(reached, reward) - stage.slam_cost * slam
        return super().reward(stage, left, reached, shaped)
