"""The agent `dadp-plus`: it acts as it would on the body that it believes it has."""

from pathlib import Path

import numpy as np
import torch

from dadp_agents.common.history import History
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.dadp_plus.model import Config, DadpPlus
from dadp_agents.dadp_plus.train import objectives
from dadp_bench import TaskInfo

METHOD = Method[Config, DadpPlus]("dadp-plus", Path(__file__).parent, Config, DadpPlus, objectives)


class DadpPlusAgent(ModelAgent[DadpPlus]):
    """Every episode starts with all the training bodies equally likely."""

    def reset(self, batch_size: int, seed: int) -> None:
        self._history = History(batch_size, 1, *self.model.sizes)
        self._evidence = self._no_evidence(batch_size)

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)
        self._evidence = self._evidence[self._tensor(kept)]

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._history.observe(self._standardised(obs), first)
        rows = self._tensor(self._history.rows)
        self._evidence = self.model.weigh(self._evidence, rows)
        self._evidence[torch.tensor(first, device=self._device)] = 0
        actions = self.model.act(rows[:, 1, : self.model.sizes[0]], self._evidence).cpu().numpy()
        self._history.record(actions)
        return actions

    @torch.inference_mode()
    def encode(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: z (B, P) after these steps alone."""
        rows, evidence = self._rows(observations, actions), self._no_evidence(len(observations))
        for step in range(rows.shape[1] - 1):
            evidence = self.model.weigh(evidence, rows[:, step : step + 2])
        return self.model.representation(evidence).cpu().numpy()

    def _no_evidence(self, slots: int) -> torch.Tensor:
        return torch.zeros(slots, len(self.model.candidates), device=self._device)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpPlusAgent:
    return DadpPlusAgent(*METHOD.load(task, checkpoint, device))
