"""The agent `kalman`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from dadp_agents.kalman.algorithm import Belief, Kalman
from dadp_agents.kalman.config import Config
from dadp_agents.kalman.train import objectives
from dadp_bench import TaskInfo
from dadp_bench.kit import Method, ModelAgent

METHOD = Method[Config, Kalman](
    "kalman",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Kalman(config, task.action_space.shape[0], scaling),
    objectives,
    dataset_kind="recovery",
)


class KalmanAgent(ModelAgent[Kalman]):
    """With the methods that `dadp-bench analyze` looks for."""

    @torch.inference_mode()
    def encode(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """The estimated code (B, K) after these steps alone."""
        *_, last = self._beliefs(observations, actions, rewards)
        return self.model.estimate(last).cpu().numpy()

    @torch.inference_mode()
    def belief_path(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """(B, H, 2, K): at each step, the code's mean and spread along the prior's axes."""
        root = self.model.prior_root
        axes = torch.linalg.svd(root).U.T @ root  # The widest comes first.
        path = [
            torch.stack((mean @ axes.T, ((axes @ covariance) * axes).sum(dim=2).sqrt()), dim=1)
            for mean, covariance in self._beliefs(observations, actions, rewards)
        ]
        return torch.stack(path, dim=1).cpu().numpy()

    def _beliefs(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> Iterator[Belief]:
        states = self.model.standardised(self._tensor(observations))
        yield (belief := self.model.prior(len(states)))
        for step in range(states.shape[1] - 1):
            action, reward = self._tensor(actions[:, step]), self._tensor(rewards[:, step])
            belief = self.model.observe(
                belief, states[:, step], action, states[:, step + 1], reward
            )
            yield belief


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> KalmanAgent:
    return KalmanAgent(*METHOD.load(task, checkpoint, device))
