"""The agent `dadp`: a checkpoint behind the benchmark's interface."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dadp_agents.dadp.algorithm import Dadp
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.filtered import FilteredDadp, filtered_objectives
from dadp_agents.dadp.train import objectives
from dadp_bench import TaskInfo
from dadp_bench.kit import Method, ModelAgent, Objective, Scaling, Windows


def build(config: Config, task: TaskInfo, scaling: Scaling) -> Dadp:
    return (FilteredDadp if config.kalman else Dadp)(config, task.action_space.shape[0], scaling)


def stages(model: Dadp, windows: Windows) -> Iterator[Objective]:
    if isinstance(model, FilteredDadp):
        return filtered_objectives(model, windows)
    return objectives(model, windows)


METHOD = Method[Config, Dadp](
    "dadp",
    Path(__file__).parent,
    Config,
    build,
    stages,
    reads_parameters=lambda config: bool(config.encoder and config.encoder.supervised),
)


class DadpAgent(ModelAgent[Dadp]):
    """With the methods that `dadp-bench analyze` looks for."""

    @property
    def context_length(self) -> int:
        return self.model.config.history

    @torch.inference_mode()
    def encode(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: z (B, S + A) of contexts of `context_length` steps."""
        return self.model.encoder(self._rows(observations, actions, rewards)).cpu().numpy()

    @torch.inference_mode()
    def denoising_path(
        self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """For `dadp-bench analyze`: (B, steps + 1, U). The last step given is the present."""
        rng, rows = (
            np.random.default_rng(zlib.crc32(observations.tobytes())),
            self._rows(observations, actions, rewards),
        )
        noise = self._tensor(rng.standard_normal((len(rows), self.model.noise_size)))
        path = self.model.denoise(rows, self.model.encoder(rows[:, :-1]), noise)
        return torch.stack(path, dim=1).cpu().numpy()


def agent_of(model: Dadp, settings: dict[str, Any]) -> ModelAgent[Dadp]:
    """With the filter's z, it has no encoder to analyse."""
    return (ModelAgent if model.config.kalman else DadpAgent)(model, settings)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Dadp]:
    return agent_of(*METHOD.load(task, checkpoint, device))
