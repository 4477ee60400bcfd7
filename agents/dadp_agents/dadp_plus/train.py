"""Training `dadp-plus`: the policy and the dynamics, each told the true body."""

from collections.abc import Callable, Iterator

import numpy as np
from torch import Tensor

from dadp_agents.bc.model import Example, cloning_objective
from dadp_agents.dadp_plus.model import DadpPlus
from dadp_agents.dadp_plus.wiring import WiringFilter
from dadp_agents.oracle import agent as oracle
from dadp_bench.kit import Objective, Sampler, Windows

MOST_CANDIDATES = 256
"""Each costs a prediction at every step."""


def objectives(model: DadpPlus | WiringFilter, windows: Windows) -> Iterator[Objective]:
    if isinstance(model, WiringFilter):
        return _of_wirings(model, windows)
    return _of_bodies(model, windows)


def _of_bodies(model: DadpPlus, windows: Windows) -> Iterator[Objective]:
    yield from oracle.objectives(model.policy, windows)
    bodies = model.policy.bodies(oracle.known_bodies(windows))
    seen = np.unique(windows.domains)
    spaced = np.linspace(0, len(seen) - 1, min(len(seen), MOST_CANDIDATES)).round().astype(int)
    model.candidates = bodies[windows.tensor(seen[spaced])]
    yield _dynamics(model, windows, bodies, model.dynamics)


def _of_wirings(model: WiringFilter, windows: Windows) -> Iterator[Objective]:
    table = [[body[name] for name in model.signs] for body in oracle.known_bodies(windows)]
    wirings = model.mean.new_tensor(table)

    def as_received(observations: Tensor, actions: Tensor, anchors: np.ndarray) -> Example:
        return observations, actions * wirings[windows.domain_of(anchors)]

    yield cloning_objective(model.policy, windows, as_received)
    yield _dynamics(model, windows, wirings, model.surprise)


def _dynamics(
    model: DadpPlus | WiringFilter,
    windows: Windows,
    bodies: Tensor,
    surprise: Callable[[Tensor, Tensor], Tensor],
) -> Objective:
    sampler, training = Sampler(windows, windows.anchors(1)), model.config.dynamics.training

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        anchors = sampler.draw(training.batch, rng, training.opening_share)
        return windows.take(anchors, 0, 2), bodies[windows.domain_of(anchors), None]

    def losses(transitions: Tensor, true_bodies: Tensor) -> dict[str, Tensor]:
        return {"loss": surprise(transitions, true_bodies).mean()}

    return Objective("dynamics", model.dynamics, training, len(sampler.anchors), fetch, losses)
