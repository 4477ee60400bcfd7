"""DADP whose z is the estimate of `kalman`'s filter. It asks what a z that is right is worth."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from dadp_agents.dadp.algorithm import Dadp
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.train import policy_objective
from dadp_agents.kalman.algorithm import Kalman
from dadp_agents.kalman.train import filter_stages, filtered
from dadp_bench.kit import Objective, Scaling, Windows


class FilteredDadp(Dadp):
    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(config, action_size, scaling)
        assert config.kalman is not None
        self.kalman = Kalman(config.kalman, action_size, scaling)
        self._memories = self.state_size, self.kalman.state_size
        self.state_size = sum(self._memories)

    def as_z(self, codes: Tensor) -> Tensor:
        """(B, K) repeated to (B, S + A), at the unit size that the encoder's layer norm gives."""
        size, root = sum(self.sizes), self.kalman.prior_root
        spread = (root.square().sum() / len(root)).sqrt()
        return (codes / spread).repeat(1, math.ceil(size / len(root)))[:, :size]

    def step(  # type: ignore[override]
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        own, filters = memory.split(self._memories, dim=1)
        belief = self.kalman.believed(states, reward, filters)
        z = self.as_z(self.kalman.estimate(belief))
        action, own = super().step(states, reward, own, noise, z=z)
        filters = self.kalman.remembered(filters, states, action, belief)
        return action, torch.cat((own, filters), dim=1)


def filtered_objectives(model: FilteredDadp, windows: Windows) -> Iterator[Objective]:
    yield from filter_stages(model.kalman, windows)
    model.kalman.requires_grad_(False)
    rows, estimates = filtered(model.kalman, windows, math.inf)
    by_row = estimates.new_zeros(len(windows.rows), estimates.shape[1])
    by_row[windows.tensor(rows)] = estimates
    anchors = windows.tensor(windows.anchors(model.config.horizon))
    yield policy_objective(model, windows, table=model.as_z(by_row[anchors]))
