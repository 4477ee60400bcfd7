"""The rewards and hints that experts train on. No score, reference or policy uses them."""

import numpy as np

from dadp_bench.envs.adroit import length
from dadp_bench.experts.recipe import Stage

LATCH, HINGE, PALM_TO_HANDLE = 27, 28, slice(35, 38)  # in a Door observation
GENTLE_SWING = 0.065  # rad a step
HINTS = {"Door": [0, 30, 31, 32, 33, 34, 35, 58, 59]}
"""Columns of the simulator's state that the critics see besides the observation.

Door's are the arm's slide, and the speeds of arm, wrist, hinge and latch. Without them, a door
that will swing open looks like one that has stalled, or one that will rebound.
"""


def door_progress(observation: np.ndarray, reward: np.ndarray) -> np.ndarray:
    """Pays for reaching the handle, turning it and swinging the door, besides the task's reward."""
    latch, hinge = observation[:, LATCH], observation[:, HINGE]
    unlatched = np.maximum(latch / 1.5, hinge / 0.1).clip(0, 1)
    reach = length(observation[:, PALM_TO_HANDLE]) * (1 - hinge / 1.5).clip(0.1, 1)
    return 0.1 * reward - 4 * reach + unlatched + hinge.clip(0, 1.5)


def training_reward(
    task: str, stage: Stage, left: np.ndarray, reached: np.ndarray, reward: np.ndarray
) -> np.ndarray:
    """From the task's `reward` for the steps from the observations `left` to `reached`."""
    if task == "Door":
        slam = (reached[:, HINGE] - left[:, HINGE] - GENTLE_SWING).clip(0)
        reward = door_progress(reached, reward) - stage.slam_cost * slam
    return reward.clip(-np.inf, stage.reward_cap) - stage.step_cost
