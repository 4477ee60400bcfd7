"""A GRU agent, from the data to a leaderboard entry: python examples/gru.py"""

import torch
from torch import Tensor, nn

from dadp_bench import TaskInfo, kit


class Gru(kit.Model):
    state_size = 128

    def __init__(self, task: TaskInfo, scaling: kit.Scaling) -> None:
        super().__init__(task.action_space.shape[0], scaling)
        self.cell = nn.GRUCell(self.sizes[0], 128)
        self.head = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, self.sizes[1]))

    def step(
        self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        state = self.cell(obs, state)
        return self.head(state).tanh(), state


def main(study: kit.Study, updates: int = 5000) -> None:
    for run in study:
        optimiser = torch.optim.Adam(run.model.parameters(), 1e-3)
        for batch in run.batches(optimiser, updates, size=64, steps=16, validate_every=1000):
            loss = (run.model.unroll(batch) - batch.actions).square().mean()
            loss.backward()
            optimiser.step()
            run.log(loss=loss)
    print(study.submit(name="GRU", description="A GRU that imitates the specialists"))


if __name__ == "__main__":
    main(kit.Study("gru", Gru, "runs/gru"))
