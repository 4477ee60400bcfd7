"""How WalkerParam's experts train. No score or reference uses it."""

import numpy as np

from dadp_bench.experts.trainer import ExpertTrainer

LEAST_HEIGHT = 0.8  # m
MOST_PITCH = 1.0  # rad


class StandingTrainer(ExpertTrainer):
    """Left alone, the walker learns to crawl. A fall is what it is in Gymnasium."""

    def fallen(self, reached: np.ndarray) -> np.ndarray:
        return (reached[:, 0] < LEAST_HEIGHT) | (abs(reached[:, 1]) > MOST_PITCH)
