"""CORRO's stages: the generator of negatives, the encoder, then the policy."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.common.offline_sac import policy_objective
from dadp_agents.corro.losses import Generator, info_nce, with_noisy_rewards
from dadp_agents.corro.model import Corro
from dadp_bench.kit import Objective, Windows


def objectives(model: Corro, windows: Windows) -> Iterator[Objective]:
    config, pairs = model.config, LaggedPairs(windows, "inf")
    count = len(pairs.anchors)
    model.scale_rewards(windows)

    def fetch_transitions(rng: np.random.Generator) -> tuple[Tensor]:
        training = config.generator.training
        chosen = pairs.sampler.draw(training.batch, rng, training.opening_share)
        return (model.recorded(windows, chosen),)

    def fetch_pairs(rng: np.random.Generator) -> tuple[Tensor, ...]:
        training = config.encoder.training
        both = pairs.draw(training.batch, rng, training.opening_share)
        return *(model.recorded(windows, chosen) for chosen in both), windows.domain_of(both[0])

    def contrast(anchor: Tensor, positive: Tensor, domains: Tensor) -> dict[str, Tensor]:
        wanted = config.encoder.negatives
        if config.reward_noise:
            negatives = with_noisy_rewards(anchor, wanted, sum(model.sizes), config.reward_noise)
        else:
            negatives = generator.negatives(anchor, wanted)
        codes = model.encode(anchor), model.encode(positive), model.encode(negatives)
        foreign = domains[:, None] != domains
        loss = info_nce(
            *codes, config.encoder.temperature, foreign if config.real_negatives else None
        )
        # Mean cosines between codes. The codes tell bodies apart as far as these two differ.
        cosines = codes[0] @ codes[1].T
        between = (cosines * foreign).sum() / foreign.sum().clamp(min=1)
        return {"loss": loss, "same_body": cosines.diagonal().mean(), "other_bodies": between}

    generator = Generator(config.generator, model.sizes).to(windows.device)
    policy = policy_objective(model, windows, pairs.sampler)
    if not config.reward_noise:
        training = config.generator.training
        yield Objective(
            "generator", generator, training, count, fetch_transitions, generator.losses
        )
    yield Objective("encoder", model.encoder, config.encoder.training, count, fetch_pairs, contrast)
    model.encoder.requires_grad_(False).zero_grad()
    yield policy
