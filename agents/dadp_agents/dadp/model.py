"""DADP's networks together: the policy's loss, and sampling an action."""

import torch
from torch import Tensor

from dadp_agents.common.model import Model
from dadp_agents.common.windows import Scaling
from dadp_agents.dadp import diffusion
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.denoisers import Dit, MlpDenoiser
from dadp_agents.dadp.encoder import make_encoder


class Dadp(Model):
    loss_weights: Tensor

    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(action_size, scaling)
        self.config = config
        self.encoder = make_encoder(config.encoder, config.history, self.sizes, self.change_scale)
        self.denoiser = (
            Dit(config, self.sizes)
            if config.policy.backbone == "dit"
            else MlpDenoiser(config, self.sizes, self.change_scale)
        )
        weights = torch.ones(config.horizon * sum(self.sizes) - self.sizes[0])
        weights[:action_size] = config.policy.action_weight
        self.register_buffer("loss_weights", weights / weights.mean(), persistent=False)

    def generated(self, future: Tensor) -> Tensor:
        """(B, U): the rows from the present on (B, horizon, S + A), less the known observation."""
        return future.flatten(1)[:, self.sizes[0] :]

    def bias(self, z: Tensor) -> Tensor:
        """lambda * z, repeated on every generated row."""
        return self.config.policy.guidance * self.generated(z.repeat(1, self.config.horizon))

    def losses(self, window: Tensor, z: Tensor) -> dict[str, Tensor]:
        """Algorithm 1, "DADP Training". Shapes: window (B, H + horizon, S + A), z (B, S + A)."""
        history = self.config.history
        clean = self.generated(window[:, history:])
        t = torch.empty(len(clean), 1, device=clean.device).uniform_(diffusion.EARLIEST_TIME, 1)
        noise = torch.randn_like(clean)
        noisy, composite = diffusion.diffuse(clean, self.bias(z), t, noise)
        target = {"composite": composite, "noise": noise, "clean": clean}[self.config.policy.output]
        output = self.denoiser(noisy, t, self.denoiser.prepare(window[:, : history + 1]))
        errors = (output - target).square()
        return {
            "loss": (errors * self.loss_weights).mean(),
            "action": errors[:, : self.sizes[1]].mean(),
        }

    def act(self, rows: Tensor, generator: torch.Generator) -> Tensor:
        """Algorithm 1, "DADP Evaluation": actions (B, A) from the rows (B, H + 1, S + A)."""
        policy, prepared = self.config.policy, self.denoiser.prepare(rows)
        bias = self.bias(self.encoder(rows[:, :-1]))
        x = diffusion.sample(
            lambda x, t: self.denoiser(x, t, prepared),
            bias,
            torch.randn(bias.shape, generator=generator, device=bias.device),
            policy.steps,
            policy.output,
        )
        return x[:, : self.sizes[1]].clamp(-1, 1)
