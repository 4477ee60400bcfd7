"""The reward that CheetahVel's and CheetahDir's experts train on. No score or reference uses it."""

import numpy as np

from dadp_bench.experts.recipe import Stage
from dadp_bench.experts.trainer import ExpertTrainer

PITCH = 1  # in an observation
FREE_PITCH = 0.4  # rad
TILT_COST = 3  # for each radian past that


class UprightTrainer(ExpertTrainer):
    """Left alone, a cheetah learns to shuffle along on its back, and never gets up again."""

    unseen = 17, 18, 19

    def reward(
        self, stage: Stage, left: np.ndarray, reached: np.ndarray, reward: np.ndarray
    ) -> np.ndarray:
        tilt = (abs(reached[:, PITCH]) - FREE_PITCH).clip(0, 1)
        return super().reward(stage, left, reached, reward - TILT_COST * tilt)
