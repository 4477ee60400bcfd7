"""Training `dadp-plus`: the policy and the dynamics, each told the true body."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from dadp_agents.dadp_plus.model import DadpPlus
from dadp_agents.oracle import agent as oracle
from dadp_bench.kit import Objective, Sampler, Windows

MOST_CANDIDATES = 256
"""Each costs a prediction at every step."""


def objectives(model: DadpPlus, windows: Windows) -> Iterator[Objective]:
    yield from oracle.objectives(model.policy, windows)
    bodies = model.policy.bodies(windows.domain_parameters or [])
    seen = np.unique(windows.domains)
    spaced = np.linspace(0, len(seen) - 1, min(len(seen), MOST_CANDIDATES)).round().astype(int)
    model.candidates = bodies[windows.tensor(seen[spaced])]
    sampler, training = Sampler(windows, windows.anchors(1)), model.config.dynamics.training

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        anchors = sampler.draw(training.batch, rng, training.opening_share)
        return windows.take(anchors, 0, 2), bodies[windows.domain_of(anchors), None]

    def losses(transitions: Tensor, true_bodies: Tensor) -> dict[str, Tensor]:
        return {"loss": model.dynamics(transitions, true_bodies).mean()}

    yield Objective("dynamics", model.dynamics, training, len(sampler.anchors), fetch, losses)
