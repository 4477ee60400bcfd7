"""The agent `corro`."""

from pathlib import Path

import numpy as np
import torch

from dadp_agents.common.history import History
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.corro.config import Config
from dadp_agents.corro.model import Corro
from dadp_agents.corro.train import objectives
from dadp_bench import TaskInfo

METHOD = Method[Config, Corro](
    "corro",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Corro(config, task.action_space.shape[0], scaling),
    objectives,
)


class CorroAgent(ModelAgent[Corro]):
    """z pools every transition of the current episode, and is 0 at its first step."""

    def reset(self, batch_size: int, seed: int) -> None:
        self._history = History(batch_size, 1, *self.model.sizes)
        self.z = torch.zeros(batch_size, self.model.config.encoder.code, device=self._device)
        self._log_total = torch.zeros_like(self.z[:, :1])  # The softmax's denominator so far.

    def keep_slots(self, kept: np.ndarray) -> None:
        self._history.keep(kept)
        self.z, self._log_total = self.z[self._tensor(kept)], self._log_total[self._tensor(kept)]

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        model, fresh = self.model, self._tensor(first)[:, None]
        self._history.observe(self._standardised(obs), first)
        rows = self._tensor(self._history.rows)
        states = rows[:, 1, : model.sizes[0]]
        code = model.encode(model.transitions(rows[:, 0], self._tensor(reward).float(), states))
        score = model.score(code)
        log_total = torch.logaddexp(self._log_total, score)
        self.z = self.z.lerp(code, (score - log_total).exp()).masked_fill(fresh, 0)
        self._log_total = log_total.masked_fill(fresh, -torch.inf)
        actions = model.mean_action(torch.cat((states, self.z), dim=1)).cpu().numpy()
        self._history.record(actions)
        return actions


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> CorroAgent:
    return CorroAgent(*METHOD.load(task, checkpoint, device))
