"""A decision transformer behind the benchmark's interface."""

import numpy as np
import torch

from dadp_agents.common.decision import DecisionModel, Steps
from dadp_agents.common.history import History
from dadp_agents.common.model import ModelAgent


class DecisionAgent(ModelAgent[DecisionModel]):
    """Keeps each slot's last steps, padded as `Windows` pads them."""

    def reset(self, batch_size: int, seed: int) -> None:
        model = self.model
        self._history = History(batch_size, model.memory - 1, *model.sizes)
        self._rewards, self._returns = np.zeros((2, batch_size, model.memory), np.float32)
        self._times = np.zeros((batch_size, model.memory), np.int64)
        self._target = float(model.target_return) * model.policy.return_scale

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)
        self._rewards, self._returns = self._rewards[kept], self._returns[kept]
        self._times = self._times[kept]

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._history.observe(self._standardised(obs), first)
        self._rewards[:, -1] = reward
        self._rewards[:, :-1], self._rewards[:, -1] = self._rewards[:, 1:], 0
        self._returns[:, :-1] = self._returns[:, 1:]
        self._returns[:, -1] -= reward
        self._times += 1
        self._rewards[first], self._returns[first] = 0, self._target
        self._times[first] = np.arange(1 - self.model.memory, 1)
        columns: list[np.ndarray] = [self._history.rows, self._rewards, self._returns, self._times]
        actions = self.model.act(Steps(*map(self._tensor, columns))).cpu().numpy()
        self._history.record(actions)
        return actions
