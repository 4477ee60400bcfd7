"""The agent `oracle`: the network of `bc`, with the body's parameters as further inputs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dadp_agents.bc.model import Cloning, Config, Example, Network, cloning_objective
from dadp_bench import InputError, PrivilegedAgent, TaskInfo
from dadp_bench.kit import Method, ModelAgent, Objective, Scaling, Windows


class Oracle(Cloning):
    body_mean: Tensor
    body_gain: Tensor

    def __init__(self, config: Network, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(config, task.action_space.shape[0], scaling, len(task.parameters))
        self._task, self.state_size = task, len(task.parameters)
        self.register_buffer("body_mean", torch.zeros(self.state_size))
        self.register_buffer("body_gain", torch.ones(self.state_size))

    def bodies(self, parameters: Sequence[Mapping[str, float]]) -> Tensor:
        """(N, P): standardised features."""
        features = self.body_mean.new_tensor(self._task.features(parameters).astype(np.float32))
        return (features - self.body_mean) * self.body_gain

    def standardise(self, training_bodies: Sequence[Mapping[str, float]]) -> None:
        """A parameter that never varies in training is hidden: its effect is unknown."""
        features = self.bodies(training_bodies)
        spread = features.std(dim=0, correction=0)
        self.body_mean[:] = features.mean(dim=0)
        self.body_gain[:] = torch.where(spread > 1e-5 * self.body_mean.abs(), 1 / spread, 0)

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Its memory is the body, which `OracleAgent` writes there."""
        return self(torch.cat((states, memory), dim=1)), memory


def known_bodies(windows: Windows) -> list[dict[str, float]]:
    if windows.domain_parameters is None:
        raise InputError(
            "This agent trains on each body's parameters, which this dataset does not hold. "
            "Use one from `dadp-bench datasets build`, without ranges or changes."
        )
    return windows.domain_parameters


def objectives(model: Oracle, windows: Windows) -> Iterator[Objective]:
    parameters = known_bodies(windows)
    model.standardise([parameters[seen] for seen in np.unique(windows.domains)])
    bodies = model.bodies(parameters)  # (domains, P)

    def example(observations: Tensor, actions: Tensor, anchors: np.ndarray) -> Example:
        return torch.cat((observations, bodies[windows.domain_of(anchors)]), dim=1), actions

    yield cloning_objective(model, windows, example)


class OracleAgent(ModelAgent[Oracle], PrivilegedAgent):
    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self.state[slot] = self.model.bodies([parameters])[0].cpu().numpy()

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return super().act(obs, reward, np.zeros_like(first))  # The body must not be cleared.


METHOD = Method[Config, Oracle](
    "oracle",
    Path(__file__).parent,
    Config,
    Oracle,
    objectives,
    OracleAgent,
    reads_parameters=lambda config: True,
)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> OracleAgent:
    return OracleAgent(*METHOD.load(task, checkpoint, device))
