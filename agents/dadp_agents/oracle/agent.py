"""The agent `oracle`: the network of `bc`, with the body's parameters as further inputs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dadp_agents.bc.model import Cloning, Config, Network, cloning_objective
from dadp_agents.common.loop import Objective
from dadp_agents.common.method import Method
from dadp_agents.common.model import ModelAgent
from dadp_agents.common.windows import Scaling, Windows
from dadp_bench import InputError, PrivilegedAgent, TaskInfo


class Oracle(Cloning):
    body_mean: Tensor
    body_gain: Tensor

    def __init__(self, config: Network, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(config, task.action_space.shape[0], scaling, len(task.parameters))
        self._names = task.parameters
        self.register_buffer("body_mean", torch.zeros(len(self._names)))
        self.register_buffer("body_gain", torch.ones(len(self._names)))

    def bodies(self, parameters: Sequence[Mapping[str, float]]) -> Tensor:
        """(N, P): standardised logarithms."""
        values = [[body[name] for name in self._names] for body in parameters]
        return (self.body_mean.new_tensor(values).log() - self.body_mean) * self.body_gain

    def standardise(self, training_bodies: Sequence[Mapping[str, float]]) -> None:
        """A parameter that never varies in training is hidden: its effect is unknown."""
        logarithms = self.bodies(training_bodies)
        spread = logarithms.std(dim=0, correction=0)
        self.body_mean[:] = logarithms.mean(dim=0).half()
        self.body_gain[:] = torch.where(spread > 1e-4, 1 / spread, 0).half()


def objectives(model: Oracle, windows: Windows) -> Iterator[Objective]:
    if windows.domain_parameters is None:
        raise InputError(
            "This agent trains on each body's parameters, which this dataset does not hold. "
            "Use one from `dadp-bench datasets build`."
        )
    model.standardise(windows.domain_parameters)
    bodies = model.bodies(windows.domain_parameters)  # (domains, P)

    def inputs(observations: Tensor, anchors: np.ndarray) -> Tensor:
        return torch.cat((observations, bodies[windows.domain_of(anchors)]), dim=1)

    yield cloning_objective(model, windows, inputs)


METHOD = Method[Config, Oracle]("oracle", Path(__file__).parent, Config, Oracle, objectives)


class OracleAgent(ModelAgent[Oracle], PrivilegedAgent):
    def reset(self, batch_size: int, seed: int) -> None:
        self._bodies = torch.zeros(batch_size, len(self.model.body_mean), device=self._device)

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._bodies[slot] = self.model.bodies([parameters])[0]

    def keep_slots(self, kept: np.ndarray) -> None:
        self._bodies = self._bodies[self._tensor(kept)]

    @torch.inference_mode()
    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        inputs = torch.cat((self._tensor(self._standardised(obs)), self._bodies), dim=1)
        return self.model(inputs).cpu().numpy()


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> OracleAgent:
    return OracleAgent(*METHOD.load(task, checkpoint, device))
