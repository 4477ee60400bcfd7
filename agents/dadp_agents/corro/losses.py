"""CORRO's three losses, each with the networks that only its training needs."""

import copy

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from dadp_agents.common.layers import mlp
from dadp_agents.corro.config import GeneratorConfig
from dadp_agents.corro.model import Corro


class Generator(nn.Module):
    """A conditional VAE of a transition's outcome, given its state and action, over all bodies."""

    def __init__(self, config: GeneratorConfig, sizes: tuple[int, int]) -> None:
        super().__init__()
        self._config, self._split = config, (sum(sizes), 1 + sizes[0])
        self.posterior = mlp(sum(self._split), config.width, 2 * config.latent)
        self.decoder = mlp(self._split[0] + config.latent, config.width, self._split[1])

    def losses(self, transitions: Tensor) -> dict[str, Tensor]:
        given, outcome = transitions.split(self._split, dim=1)
        mean, log_variance = self.posterior(transitions).chunk(2, dim=1)
        latent = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        error = (self.decoder(torch.cat((given, latent), 1)) - outcome).square().sum(1).mean()
        kl = (mean.square() + log_variance.exp() - 1 - log_variance).sum(1).mean() / 2
        return {"loss": error + self._config.kl_weight * kl, "error": error, "kl": kl}

    @torch.no_grad()
    def negatives(self, transitions: Tensor, count: int) -> Tensor:
        """(B, count, size): the same states and actions, with outcomes drawn from the prior."""
        given = transitions[:, None, : self._split[0]].expand(-1, count, -1)
        latent = torch.randn(*given.shape[:2], self._config.latent, device=given.device)
        return torch.cat((given, self.decoder(torch.cat((given, latent), dim=2))), dim=2)


def info_nce(anchor: Tensor, positive: Tensor, negatives: Tensor, temperature: float) -> Tensor:
    """Shapes: (B, code), (B, code) and (B, N, code), all of unit length."""
    similarity = (torch.cat((positive[:, None], negatives), dim=1) * anchor[:, None]).sum(dim=2)
    return -(similarity / temperature).log_softmax(dim=1)[:, 0].mean()


class Critics(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.pair = nn.ModuleList(mlp(inputs, width, width, 1) for _ in range(2))

    def forward(self, *inputs: Tensor) -> Tensor:
        """(B, 2)."""
        joined = torch.cat(inputs, dim=1)
        return torch.cat([critic(joined) for critic in self.pair], dim=1)


class OfflineSac(nn.Module):
    """SAC on (state, z). The critics' loss alone trains the pooling."""

    def __init__(self, model: Corro) -> None:
        super().__init__()
        self.model, config = model, model.config
        self.critics = Critics(sum(model.sizes) + config.encoder.code, config.policy.width)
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
        model, config = self.model, self.model.config.policy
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
        rate = self.model.config.policy.target_rate
        torch._foreach_lerp_([*self.targets.parameters()], [*self.critics.parameters()], rate)
