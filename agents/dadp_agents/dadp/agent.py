"""The agent `dadp`: a checkpoint behind the benchmark's interface."""

import zlib
from pathlib import Path

import numpy as np
import torch

from dadp_agents.common.history import History
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.memory import Memory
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
        self._memory = Memory(
            batch_size, sum(self.model.sizes), self.model.config.policy.memory, self._device
        )
        self._generator = torch.Generator(self._device).manual_seed(seed)

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)
        self._memory.keep(self._tensor(kept))

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._history.observe(self._standardised(obs), first)
        rows, context = self._tensor(self._history.rows), self._tensor(self._context(first))
        z = self._memory.add(self.model.encoder(context), torch.tensor(first, device=self._device))
        path = self.model.denoise_given(z, rows, self._generator)
        actions = self.model.first_action(path).cpu().numpy()
        self._history.record(actions)
        return actions

    @property
    def context_length(self) -> int:
        return self.model.config.history

    @torch.inference_mode()
    def encode(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: z (B, S + A) of contexts of `context_length` steps."""
        return self.model.encoder(self._rows(observations, actions)).cpu().numpy()

    @torch.inference_mode()
    def denoising_path(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: (B, steps + 1, U). The last step given is the present."""
        generator = torch.Generator(self._device).manual_seed(zlib.crc32(observations.tobytes()))
        path = self.model.denoise(self._rows(observations, actions), generator)
        return torch.stack(path, dim=1).cpu().numpy()

    def _context(self, first: np.ndarray) -> np.ndarray:
        return self._history.rows[:, :-1]


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return DadpAgent(*METHOD.load(task, checkpoint, device))
