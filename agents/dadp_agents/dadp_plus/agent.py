"""The agent `dadp-plus`: it acts as it would on the body that it believes it has."""

from pathlib import Path

import numpy as np
import torch

from dadp_agents.dadp_plus.config import Config
from dadp_agents.dadp_plus.model import DadpPlus
from dadp_agents.dadp_plus.train import objectives
from dadp_agents.dadp_plus.wiring import WiringFilter
from dadp_bench import TaskInfo
from dadp_bench.kit import Method, ModelAgent

METHOD = Method[Config, DadpPlus | WiringFilter](
    "dadp-plus",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: (WiringFilter if config.flips else DadpPlus)(
        config, task, scaling
    ),
    objectives,
    reads_parameters=lambda config: True,
)


class DadpPlusAgent(ModelAgent[DadpPlus | WiringFilter]):
    @torch.inference_mode()
    def encode(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: z (B, P) after these steps alone."""
        rows = self._rows(observations, actions, rewards)
        evidence = self.model.no_evidence(len(rows))
        for step in range(rows.shape[1] - 1):
            evidence = self.model.weigh(evidence, rows[:, step : step + 2])
        return self.model.representation(evidence).cpu().numpy()


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpPlusAgent:
    return DadpPlusAgent(*METHOD.load(task, checkpoint, device))
