"""Denser rewards that lead an Adroit expert to its goal. No score or reference uses them."""

import numpy as np

from dadp_bench.envs.adroit import length

LATCH, HINGE, PALM_TO_HANDLE = 27, 28, slice(35, 38)  # in a Door observation


def door_progress(observation: np.ndarray, reward: np.ndarray) -> np.ndarray:
    """Pays for reaching the handle, turning it and swinging the door, besides the task's reward."""
    latch, hinge = observation[:, LATCH], observation[:, HINGE]
    unlatched = np.maximum(latch / 1.5, hinge / 0.1).clip(0, 1)
    reach = length(observation[:, PALM_TO_HANDLE]) * (1 - hinge / 1.5).clip(0.1, 1)
    return 0.1 * reward - 4 * reach + unlatched + hinge.clip(0, 1.5)


SHAPED_REWARDS = {"Door": door_progress}
