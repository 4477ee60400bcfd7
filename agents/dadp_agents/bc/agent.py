"""The agent `bc`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from dadp_agents.bc.model import Cloning, Config, cloning_objective
from dadp_agents.common.loop import Objective
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.common.windows import Windows
from dadp_bench import TaskInfo


def objectives(model: Cloning, windows: Windows) -> Iterator[Objective]:
    yield cloning_objective(model, windows, lambda observations, anchors: observations)


METHOD = Method[Config, Cloning](
    "bc",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Cloning(config, task.action_space.shape[0], scaling),
    objectives,
)


class BcAgent(ModelAgent[Cloning]):
    def reset(self, batch_size: int, seed: int) -> None:
        """There is nothing to forget."""

    def keep_slots(self, kept: np.ndarray) -> None:
        """Any batch size will do."""

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return self.model(self._tensor(self._standardised(obs))).cpu().numpy()


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> BcAgent:
    return BcAgent(*METHOD.load(task, checkpoint, device))
