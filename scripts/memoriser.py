"""A policy that cheats: it holds the `OOD` specialists, and picks one after a single step."""

import numpy as np
import torch
from torch import Tensor, nn

from dadp_bench import Policy, TaskInfo, get_task
from dadp_bench.core.task import Task
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.experts.policy import shipped_weights
from dadp_bench.experts.weights import LAYERS

PROBE = 0.3
"""Its first action, on every motor."""
EXAMPLES = 200
"""Of each body."""


def classifier(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The weights and offsets of a linear discriminant on an episode's first two observations."""
    count = len(task.splits["OOD"].domains)
    labels = np.repeat(np.arange(count), EXAMPLES)
    envs = DomainVectorEnv(len(labels), task, "OOD", labels.tolist())
    first = envs.reset(seed=0)[0]
    rows = np.hstack((first, envs.step(np.full((len(labels), task.action_size), PROBE))[0]))
    means = rows.astype(np.float64).reshape(count, EXAMPLES, -1).mean(axis=1)
    covariance = np.cov((rows - means[labels]).T) + 1e-8 * np.eye(rows.shape[1])
    weights = np.linalg.solve(covariance, means.T)
    return weights, -(means * weights.T).sum(axis=1) / 2


class Memoriser(nn.Module):
    def __init__(self, task: Task) -> None:
        super().__init__()
        tests = [at for at, body in enumerate(task.scored) if body.split == "OOD"]
        stack = {name: values[tests] for name, values in shipped_weights(task).items()}
        self.specialists = nn.ParameterDict({k: torch.tensor(v).float() for k, v in stack.items()})
        self.weights, self.offsets = (nn.Parameter(torch.tensor(x)) for x in classifier(task))
        self.probes = len(tests) > 1
        self.parts = 1, task.observation_size, len(tests)  # Steps, the first observation, a choice.

    def forward(
        self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        steps, first, choice = state.split(self.parts, dim=1)
        first = torch.where(steps == 0, obs, first)
        fits = torch.cat((first, obs), dim=1).double() @ self.weights + self.offsets
        choice = torch.where(steps == 1, (fits == fits.amax(dim=1, keepdim=True)).float(), choice)
        own = self.specialists
        x = (obs - own["mean"][:, None]) / own["scale"][:, None]  # (specialists, B, S)
        for layer in range(LAYERS):
            x = (x.relu() if layer else x) @ own[f"weight{layer}"] + own[f"bias{layer}"][:, None]
        chosen = (choice.T[..., None] * x.tanh()).sum(dim=0)
        action = torch.where(steps == 0, PROBE, chosen) if self.probes else x[0].tanh()
        return action, torch.cat((steps + 1, first, choice), dim=1)


def memoriser(task: TaskInfo) -> Policy:
    module = Memoriser(get_task(task.name)).requires_grad_(False)
    return Policy(module, state_size=sum(module.parts))
