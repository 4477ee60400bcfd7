"""How AntDir's experts train. No score or reference uses it."""

import numpy as np

from dadp_bench.experts.trainer import ExpertTrainer

LEAST_UPRIGHT = 0.5
"""The cosine of the torso's tilt."""


class LevelTrainer(ExpertTrainer):
    """Left alone, the ant often flips while it turns to a heading, and cannot get up."""

    def fallen(self, reached: np.ndarray) -> np.ndarray:
        x, y = reached[:, 2:4].T  # of the torso's quaternion
        return 1 - 2 * (x * x + y * y) < LEAST_UPRIGHT
