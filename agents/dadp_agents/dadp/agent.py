"""The agent `dadp`: a checkpoint behind the benchmark's interface."""

from pathlib import Path

import numpy as np
import torch

from dadp_agents.common.history import History
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.model import Dadp
from dadp_agents.dadp.train import objectives
from dadp_bench import TaskInfo

METHOD = Method[Config, Dadp](
    "dadp",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Dadp(config, task.action_space.shape[0], scaling),
    objectives,
)


class DadpAgent(ModelAgent[Dadp]):
    """Cold start: the context is the current episode's last steps, padded at first."""

    def reset(self, batch_size: int, seed: int) -> None:
        self._history = History(batch_size, self.model.config.history, *self.model.sizes)
        self._generator = torch.Generator(self._device).manual_seed(seed)

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._history.observe(self._standardised(obs), first)
        actions = self.model.act(self._tensor(self._history.rows), self._generator).cpu().numpy()
        self._history.record(actions)
        return actions


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return DadpAgent(*METHOD.load(task, checkpoint, device))
