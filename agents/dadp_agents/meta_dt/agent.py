"""The agent `meta-dt`: the world model is trained first, then the policy on its frozen codes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from torch import Tensor

from dadp_agents.common.decision import Steps
from dadp_agents.common.demonstration import demonstrated
from dadp_agents.common.lag import LaggedPairs
from dadp_agents.meta_dt.model import Config, MetaDt, WorldModel
from dadp_bench import Policy, TaskInfo
from dadp_bench.kit import Method, ModelAgent, Objective, Sampler, Windows


def objectives(model: MetaDt, windows: Windows) -> Iterator[Objective]:
    encoder, training = model.config.encoder, model.policy.training
    world = WorldModel(model.encoder, encoder, model.sizes).to(windows.device)
    pairs, sampler = LaggedPairs(windows, encoder.lag), Sampler(windows, windows.anchors(1))
    earned = windows.rewards[sampler.anchors]
    usual, spread = earned.mean(), earned.std() + 1e-6

    def fetch_pairs(rng: np.random.Generator) -> tuple[Steps, Tensor, Tensor]:
        contexts, transitions = pairs.draw(
            encoder.training.batch, rng, encoder.training.opening_share
        )
        past = Steps.ending_at(windows, contexts, encoder.steps + 1).part(slice(-1))
        rewards = (windows.rewards[transitions] - usual) / spread
        return past, windows.take(transitions, 0, 2), windows.tensor(rewards)

    def fetch(rng: np.random.Generator) -> tuple[Steps, Tensor]:
        chosen = sampler.draw(training.batch, rng, training.opening_share)
        return Steps.ending_at(windows, chosen, model.memory), model.imitated(windows, chosen)

    yield Objective(
        "encoder", world, encoder.training, len(pairs.anchors), fetch_pairs, world.losses
    )
    model.encoder.requires_grad_(False).zero_grad()
    model.aim_at_mean_return(windows)
    yield Objective("policy", model, training, len(sampler.anchors), fetch, model.losses)


METHOD = Method[Config, MetaDt]("meta-dt", Path(__file__).parent, Config, MetaDt, objectives)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[MetaDt]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))


def with_demonstration(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> Policy:
    return demonstrated(*METHOD.load(task, checkpoint, device))
