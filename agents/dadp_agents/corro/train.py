"""CORRO's stages: the generator of negatives, the encoder, then the policy."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.corro.losses import Generator, OfflineSac, info_nce
from dadp_agents.corro.model import Corro
from dadp_bench.kit import Objective, Training, Windows


def objectives(model: Corro, windows: Windows) -> Iterator[Objective]:
    config, pairs = model.config, LaggedPairs(windows, "inf")
    anchors, count = pairs.anchors, len(pairs.anchors)
    model.reward_scale.fill_(float(np.float16(max(abs(windows.rewards[anchors]).mean(), 1e-3))))

    def draw(training: Training, rng: np.random.Generator) -> np.ndarray:
        return pairs.sampler.draw(training.batch, rng, training.opening_share)

    def transitions(chosen: np.ndarray) -> Tensor:
        rows, rewards = windows.take(chosen, 0, 2), windows.tensor(windows.rewards[chosen])
        return model.transitions(rows[:, 0], rewards, rows[:, 1, : model.sizes[0]])

    def fetch_transitions(rng: np.random.Generator) -> tuple[Tensor]:
        return (transitions(draw(config.generator.training, rng)),)

    def fetch_pairs(rng: np.random.Generator) -> tuple[Tensor, ...]:
        training = config.encoder.training
        return tuple(map(transitions, pairs.draw(training.batch, rng, training.opening_share)))

    def contrast(anchor: Tensor, positive: Tensor) -> dict[str, Tensor]:
        negatives = generator.negatives(anchor, config.encoder.negatives)
        codes = model.encode(anchor), model.encode(positive), model.encode(negatives)
        return {"loss": info_nce(*codes, config.encoder.temperature)}

    def fetch_steps(rng: np.random.Generator) -> tuple[Tensor, ...]:
        chosen = draw(config.policy.training, rng)
        episodes, steps = windows.episode_of(chosen), windows.step_of(chosen)
        earlier = rng.integers(np.maximum(steps, 1), size=(config.policy.pooled, len(chosen)))
        context = transitions((windows.firsts[episodes] + earlier).T.ravel())
        fell = windows.fell[episodes] & (steps + 1 == windows.lengths[episodes])
        return (
            windows.take(chosen, 0, 2),
            windows.tensor(windows.rewards[chosen]),
            windows.tensor(fell),
            context.unflatten(0, (len(chosen), -1)),
            windows.tensor(steps > 0),
            windows.imitated(chosen),
        )

    generator = Generator(config.generator, model.sizes).to(windows.device)
    sac = OfflineSac(model).to(windows.device)
    yield Objective(
        "generator",
        generator,
        config.generator.training,
        count,
        fetch_transitions,
        generator.losses,
    )
    yield Objective("encoder", model.encoder, config.encoder.training, count, fetch_pairs, contrast)
    model.encoder.requires_grad_(False).zero_grad()
    yield Objective(
        "policy", sac, config.policy.training, count, fetch_steps, sac.losses, sac.follow_critics
    )
