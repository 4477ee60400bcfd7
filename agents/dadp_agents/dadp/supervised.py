"""An encoder that is taught the true body: the upper bound of Tables 2 and 4."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.common.layers import mlp
from dadp_agents.dadp.config import EncoderConfig
from dadp_bench import InputError
from dadp_bench.kit import Objective, Windows


def supervised_objective(encoder: nn.Module, config: EncoderConfig, windows: Windows) -> Objective:
    """From z, a linear head names the body and a two-layer one gives its parameters."""
    if windows.domain_parameters is None or windows.task is None:
        raise InputError(
            "A supervised encoder needs each body's parameters. Use a dataset from "
            "`dadp-bench datasets build`, without ranges or changes."
        )
    logs = windows.task.features(windows.domain_parameters)
    goals = windows.tensor(((logs - logs.mean(0)) / (logs.std(0) + 1e-6)).astype(np.float32))
    classifier = nn.Linear(windows.row_size, len(goals))
    regressor = mlp(windows.row_size, config.head_width, goals.shape[1])
    module = nn.ModuleList([encoder, classifier, regressor]).to(windows.device)
    sampler, training = LaggedPairs(windows, 1, config.train_ratio).sampler, config.training

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        anchors = sampler.draw(training.batch, rng, training.opening_share)
        return windows.take(anchors, windows.history, 0), windows.domain_of(anchors)

    def losses(context: Tensor, domains: Tensor) -> dict[str, Tensor]:
        z = encoder(context)
        parts = F.cross_entropy(classifier(z), domains), F.mse_loss(regressor(z), goals[domains])
        return {"loss": torch.add(*parts), "index": parts[0], "parameters": parts[1]}

    return Objective("encoder", module, training, len(sampler.anchors), fetch, losses)
