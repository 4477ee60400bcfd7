"""CORRO's contrastive loss, and the generator of its negatives."""

import torch
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.corro.config import GeneratorConfig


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


def with_noisy_rewards(transitions: Tensor, count: int, column: int, spread: float) -> Tensor:
    """(B, count, size): copies of the transitions that differ in the reward, at `column`."""
    negatives = transitions[:, None].repeat(1, count, 1)
    negatives[..., column] += spread * torch.randn_like(negatives[..., column])
    return negatives


def info_nce(
    anchor: Tensor,
    positive: Tensor,
    negatives: Tensor,
    temperature: float,
    foreign: Tensor | None = None,
) -> Tensor:
    """Shapes: (B, code), (B, code) and (B, N, code), all of unit length.

    `foreign` (B, B) marks the positives of other anchors that are negatives for each one.
    """
    similarity = (torch.cat((positive[:, None], negatives), dim=1) * anchor[:, None]).sum(dim=2)
    if foreign is not None:
        others = (anchor @ positive.T).where(foreign, -torch.inf)
        similarity = torch.cat((similarity, others), dim=1)
    return -(similarity / temperature).log_softmax(dim=1)[:, 0].mean()
