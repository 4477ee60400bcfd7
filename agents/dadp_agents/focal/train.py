"""The stages of FOCAL and UNICORN: the encoder, then the policy."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.common.offline_sac import policy_objective
from dadp_agents.common.pooled import LOG_STD_RANGE
from dadp_agents.focal.model import Focal
from dadp_bench.kit import Objective, Sampler, Windows

PULL_FLOOR, PUSH_FLOOR = 1e-3, 0.1
"""They keep the two terms' slopes finite at a distance of 0."""


def metric_loss(z: Tensor, domains: Tensor) -> Tensor:
    """Pulls together the z (B, code) of one domain (B,), and pushes apart those of two."""
    distance = (z[:, None] - z).square().mean(dim=2)
    same = domains[:, None] == domains
    others = ~torch.eye(len(z), dtype=torch.bool, device=z.device)
    terms = ((distance + PULL_FLOOR).sqrt(), same & others), (1 / (distance + PUSH_FLOOR), ~same)
    pull, push = ((term * pairs).sum() / pairs.sum().clamp(min=1) for term, pairs in terms)
    return pull + push


class Representation(nn.Module):
    """The encoder, and UNICORN's decoder, which is dropped after training."""

    def __init__(self, model: Focal) -> None:
        super().__init__()
        config, self.encoder = model.config.encoder, model.encoder
        self._encode, self._metric_weight = model.encode, config.metric_weight
        self._split = given, outcome = sum(model.sizes), 1 + model.sizes[0]
        width = config.decoder_width
        self.decoder = mlp(given + config.code, width, width, 2 * outcome) if width else None

    def losses(self, contexts: Tensor, domains: Tensor) -> dict[str, Tensor]:
        """contexts (B, N, size), each from one episode of its domain (B,)."""
        z = self._encode(contexts).mean(dim=1)
        metric = metric_loss(z, domains)
        if self.decoder is None:
            return {"loss": self._metric_weight * metric, "metric": metric}
        given, outcome = contexts.split(self._split, dim=2)
        inputs = torch.cat((given, z[:, None].expand(-1, given.shape[1], -1)), dim=2)
        mean, log_std = self.decoder(inputs).chunk(2, dim=2)
        log_std = log_std.clamp(*LOG_STD_RANGE)
        # The Gaussian's negative log likelihood of the reward and the change, less its constant.
        surprise = (((outcome - mean) / log_std.exp()).square() / 2 + log_std).mean()
        loss = self._metric_weight * metric + surprise
        return {"loss": loss, "metric": metric, "surprise": surprise}


def objectives(model: Focal, windows: Windows) -> Iterator[Objective]:
    config, sampler = model.config.encoder, Sampler(windows)
    model.scale_rewards(windows)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        chosen = sampler.draw(config.training.batch, rng, config.training.opening_share)
        episodes = windows.episode_of(chosen)[:, None]
        steps = rng.integers(windows.lengths[episodes], size=(len(chosen), config.context))
        return model.recorded(windows, windows.firsts[episodes] + steps), windows.domain_of(chosen)

    own, count = Representation(model).to(windows.device), len(sampler.anchors)
    policy = policy_objective(model, windows, sampler)
    yield Objective("encoder", own, config.training, count, fetch, own.losses)
    model.encoder.requires_grad_(False).zero_grad()
    yield policy
