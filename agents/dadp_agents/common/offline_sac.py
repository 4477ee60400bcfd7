"""The offline actor-critic of CORRO, FOCAL and UNICORN: SAC on the state and a pooled z."""

import copy

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.common.layers import mlp
from dadp_agents.common.pooled import PooledActor
from dadp_bench.kit import Objective, Sampler, Windows


class Critics(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.pair = nn.ModuleList(mlp(inputs, width, width, 1) for _ in range(2))

    def forward(self, *inputs: Tensor) -> Tensor:
        """(B, 2)."""
        joined = torch.cat(inputs, dim=1)
        return torch.cat([critic(joined) for critic in self.pair], dim=1)


class OfflineSac(nn.Module):
    """SAC on (state, z). The critics' loss alone trains a learned pooling."""

    def __init__(self, model: PooledActor) -> None:
        super().__init__()
        self.model = model
        self.critics = Critics(sum(model.sizes) + model.code_size, model.policy.width)
        self.targets = copy.deepcopy(self.critics).requires_grad_(False)

    def losses(
        self,
        steps: Tensor,
        rewards: Tensor,
        fell: Tensor,
        context: Tensor,
        begun: Tensor,
        imitated: Tensor,
    ) -> dict[str, Tensor]:
        """steps (B, 2, S + A); context (B, N, size), which is void where not `begun` (B,)."""
        model, config = self.model, self.model.policy
        z = model.pool(model.encode(context)) * begun[:, None]
        states, actions = steps.split(model.sizes, dim=2)
        now, then = (torch.cat((state, z), dim=1) for state in states.unbind(dim=1))
        with torch.no_grad():
            action, log_density, _ = model.sample(then)
            value = self.targets(then, action).amin(dim=1) - config.entropy_weight * log_density
            goal = rewards + config.discount * ~fell * value
        critic = (self.critics(now, actions[:, 0]) - goal[:, None]).square().mean()

        action, log_density, mean_action = model.sample(now.detach())
        frozen = {name: weight.detach() for name, weight in self.critics.named_parameters()}
        value = functional_call(self.critics, frozen, (now.detach(), action)).amin(dim=1)
        actor = (config.entropy_weight * log_density - value).mean()
        distance = F.mse_loss(mean_action, imitated)
        if config.cloning_weight:
            size = value.detach().abs().mean().clamp(min=1)
            actor = actor / size + config.cloning_weight * distance
        return {"loss": critic + actor, "critic": critic, "value": value.mean(), "action": distance}

    @torch.no_grad()
    def follow_critics(self) -> None:
        rate = self.model.policy.target_rate
        torch._foreach_lerp_([*self.targets.parameters()], [*self.critics.parameters()], rate)


def policy_objective(model: PooledActor, windows: Windows, sampler: Sampler) -> Objective:
    """Freeze the encoder before fitting it."""
    training, sac = model.policy.training, OfflineSac(model).to(windows.device)
    pooled, pairs = model.policy.pooled, LaggedPairs(windows, "inf")

    def fetch(rng: np.random.Generator) -> tuple[Tensor, ...]:
        chosen = sampler.draw(training.batch, rng, training.opening_share)
        episodes, steps = windows.episode_of(chosen), windows.step_of(chosen)
        if model.policy.context_from == "body":
            sources = pairs.other_episodes(episodes, rng)
            # A demonstration gives z from the first step on, and zero-shot play does not.
            known, begun = windows.lengths[sources], (steps > 0) | (rng.random(len(chosen)) < 0.5)
        else:
            sources, known, begun = episodes, np.maximum(steps, 1), steps > 0
        context = windows.firsts[sources] + rng.integers(known, size=(pooled, len(chosen)))
        fell = windows.fell[episodes] & (steps + 1 == windows.lengths[episodes])
        return (
            windows.take(chosen, 0, 2),
            windows.tensor(windows.rewards[chosen]),
            windows.tensor(fell),
            model.recorded(windows, context.T),
            windows.tensor(begun),
            windows.imitated(chosen),
        )

    count = len(sampler.anchors)
    return Objective("policy", sac, training, count, fetch, sac.losses, sac.follow_critics)
